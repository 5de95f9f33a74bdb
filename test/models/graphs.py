"""Small ONNX models, and what onnxruntime makes of them."""

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

TOY = ["--ring=4096", "--insecure", "--device=cpu"]


class Graph:
    """`graph.Relu(x)` adds a node, and gives the name of its output. Arrays become initializers."""

    def __init__(self, shape, opset=20, dtype=TensorProto.FLOAT):
        self.inputs = [helper.make_tensor_value_info("x", dtype, shape)]
        self.nodes, self.constants, self.opset = [], [], opset

    def name_of(self, value):
        if isinstance(value, str):
            return value
        array = np.asarray(value)
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def __getattr__(self, operator):
        def add(*inputs, **attributes):
            name = f"n{len(self.nodes)}"
            inputs = list(map(self.name_of, inputs))
            self.nodes.append(helper.make_node(operator, inputs, [name], name, **attributes))
            return name

        return add

    def model(self):
        """Its output `y` is that of the last node."""
        self.nodes[-1].output[0] = "y"
        outputs = [helper.make_empty_tensor_value_info("y")]
        graph = helper.make_graph(self.nodes, "graph", self.inputs, outputs, self.constants)
        sets = [helper.make_opsetid("", self.opset), helper.make_opsetid("ai.onnx.ml", 3)]
        return helper.make_model(graph, opset_imports=sets, ir_version=9)

    def data(self):
        return self.model().SerializeToString()


def infer(model, rows):
    session = onnxruntime.InferenceSession(model)
    names = [output.name for output in session.get_outputs()]
    return dict(zip(names, session.run(None, rows), strict=True))
