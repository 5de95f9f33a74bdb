"""The cluster of the Ray tests: two CPU workers, on loopback."""

import ray


def start_cluster():
    ray.init(
        address="local",
        num_cpus=2,
        num_gpus=0,
        include_dashboard=False,
        object_store_memory=10**8,
        _node_ip_address="127.0.0.1",
    )
