"""The public surface as data: each callable's parameters, and each command's options."""

import inspect
from importlib import import_module

import click

import gen_tasks
from gen_tasks.cli import group

ADAPTERS = ("trl.payroll_environment", "trl.payroll_reward", "verl.compute_score", "verl.PayrollTool")


def parameters(function):
    """Each as "name KIND default"."""
    described = []
    for parameter in inspect.signature(function).parameters.values():
        default = "required" if parameter.default is parameter.empty else repr(parameter.default)
        described.append(f"{parameter.name} {parameter.kind.name} {default}")
    return described


def callables():
    found = {name: getattr(gen_tasks, name) for name in gen_tasks.__all__ if name != "GenTasksError"}
    for path in ADAPTERS:
        module, name = path.split(".")
        found[f"adapters.{path}"] = getattr(import_module(f"gen_tasks.adapters.{module}"), name)
    for name, owner in list(found.items()):
        for member in dir(owner) if inspect.isclass(owner) else ():
            method = getattr(owner, member)
            if not member.startswith("_") and getattr(method, "__module__", "").startswith("gen_tasks"):
                found[f"{name}.{member}"] = method if callable(method) else lambda: None
    return {name: parameters(function) for name, function in found.items()}


def commands():
    context = click.Context(group)
    return {
        name: [
            flag
            for option in group.get_command(context, name).params
            for flag in (*option.opts, *option.secondary_opts)
        ]
        for name in group.list_commands(context)
    }
