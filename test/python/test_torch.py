"""`ringsmith.compile` of PyTorch's modules, against the modules themselves."""

import numpy as np
import pytest
import torch
from torch import nn

import ringsmith

TOY = {"ring": 4096, "insecure": True, "device": "cpu"}


class Residual(nn.Module):
    def __init__(self):
        super().__init__()
        self.block = nn.Sequential(nn.Conv2d(2, 2, 3, padding=1), nn.BatchNorm2d(2), nn.ReLU())
        self.head = nn.Sequential(nn.Dropout(), nn.Linear(2, 3))

    def forward(self, x):
        pooled = nn.functional.adaptive_avg_pool2d(self.block(x) + x, 1)
        return self.head(pooled.view(x.size(0), -1))


def check(module, shape, command):
    x = torch.rand(100, *shape)
    program = ringsmith.compile(module, calibrate=x, within=0.05, **TOY)
    assert module.training
    found = getattr(program, command)(x[:20])["output"]
    assert np.abs(found - module.eval()(x[:20]).detach().numpy()).max() <= 0.05


def test_a_residual_network_encrypted():
    torch.manual_seed(0)
    check(Residual(), (2, 3, 3), "run")


def test_the_usual_layers():
    torch.manual_seed(1)
    layers = [nn.Conv2d(1, 2, 2, stride=2), nn.SiLU(), nn.MaxPool2d(2), nn.Flatten()]
    layers += [nn.Linear(2, 3), nn.GELU(), nn.BatchNorm1d(3), nn.ReLU6(), nn.Softmax(1)]
    check(nn.Sequential(*layers), (1, 4, 4), "simulate")


def test_a_module_needs_samples():
    with pytest.raises(ringsmith.BadUsage, match="needs arrays as `calibrate`"):
        ringsmith.compile(nn.Linear(2, 2), within=1)
