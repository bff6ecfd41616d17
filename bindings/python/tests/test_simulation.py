import pickle
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import reflexa


def test_a_closed_loop_follows_the_closed_form():
    taus = np.linspace(0.5, 2, 50)
    simulation = reflexa.Simulation("lag.toml", members=50)
    simulation.set_param("tau", taus)
    for _ in range(30):
        simulation.preview()
        simulation.set_input("u", 9 * (1 - simulation["y"]))
        simulation.step()
    simulation.preview()
    pole = 1 - 10 * (1 - np.exp(-0.01 / taus))
    np.testing.assert_allclose(simulation["y"], 0.9 * (1 - pole**30), rtol=1e-12)


def test_stepping_gives_the_commands_trace_and_actions(command):
    command("run lib:reflexive/audience --duration 12 --seed 4 -o t.parquet --events e.parquet")
    trace, events = pd.read_parquet("t.parquet"), pd.read_parquet("e.parquet")
    simulation = reflexa.Simulation("lib:reflexive/audience", duration=12, seed=4)
    postures, actions = [], []
    while not simulation.finished:
        simulation.step()
        postures.append(simulation["posture"])
        actions += simulation.actions
    assert np.array_equal(np.ravel(postures), trace["posture"])
    assert [(a.time, a.member, a.name) for a in actions] == list(events.iloc[:, :3].itertuples(index=False, name=None))
    assert [a.details["part"] for a in actions if "part" in a.details] == list(events["part"].dropna()) != []


def test_rows_are_members_whatever_the_arrays_layout():
    simulation = reflexa.Simulation("lag.toml", members=2)
    gains = np.arange(6).reshape(3, 2).T
    simulation.set_param("gains", gains)
    simulation.set_input("u", pd.Series([1, 10]))
    simulation.step()
    assert simulation["y"].shape == (2,) and np.array_equal(simulation["scaled"], gains * [[1], [10]])
    for name, value, words in [
        ("tau", [1, 2, 3], r"\(2,\).*not \(3,\)"),
        ("gains", gains.T, r"\(2, 3\).*not \(3, 2\)"),
        ("tau", -1, "tau"),
        ("tua", 1, "tua"),
    ]:
        with pytest.raises(reflexa.ReflexaError, match=words):
            simulation.set_param(name, value)


def test_a_param_that_is_set_before_the_first_step_counts_as_if_loaded():
    text = 'params.x0 = 1\nblocks.x = { type = "integrator", in = 1, initial = "x0" }\noutputs.y = "x"'
    simulation = reflexa.Simulation(text, members=2)
    assert list(simulation["y"]) == [1, 1]
    simulation.set_param("x0", [5, 6])
    simulation.step()
    assert list(simulation["y"]) == [5, 6]


def test_a_swap_fades_one_member():
    simulation = reflexa.Simulation("lag.toml", members=3)
    simulation.swap("m_3", "slow", fade=2)
    simulation.step(101)
    np.testing.assert_allclose(simulation["tau"], [1, 1, 2.5], atol=0.02)


def test_a_pickled_simulation_goes_on_alike_without_its_files():
    simulation = reflexa.Simulation("lag.toml", cast={"name": ["a", "b"]}, inputs={"time": [0, 1], "u": [1, 2]})
    simulation.set_param("gains", [[1, 1, 1], [2, 2, 2]])
    simulation.swap("b", "slow", fade=1)
    simulation["lag"]
    simulation.step(50)
    Path("lag.toml").unlink()
    copy = pickle.loads(pickle.dumps(simulation))
    assert copy.time == simulation.time and np.array_equal(copy["y"], simulation["y"])
    for each in (simulation, copy):
        each.step(100)
    assert all(np.array_equal(copy[name], simulation[name]) for name in ["y", "scaled", "tau", "lag"])
    with pytest.raises(reflexa.ReflexaError, match="snapshot"):
        copy.restore(b"nonsense")


def test_a_model_lists_its_variables():
    model = reflexa.Model("lag.toml", members=2)
    assert (list(model.params), list(model.inputs), list(model.outputs)) == (["tau", "gains"], ["u"], ["y", "scaled"])
    assert (model.params["tau"].unit, model.params["tau"].min, model.outputs["scaled"].width) == ("s", 0.01, 3)


@pytest.mark.parametrize("diagram", ["lag.toml", "lib:ebdi/scare"])
def test_a_notebook_gets_the_commands_picture(command, diagram):
    command(f"render {diagram} -o picture.svg")
    expected = Path("picture.svg").read_text()
    assert reflexa.Model(diagram)._repr_svg_() == reflexa.Diagram(diagram)._repr_svg_() == expected


def test_rows_with_names_go_to_their_members():
    simulation = reflexa.Simulation("lag.toml", cast={"name": ["zoe", "al"]})
    simulation.set_param("tau", pd.Series({"al": 1, "zoe": 2}))
    simulation.set_input("u", {"al": 3, "zoe": 4})
    simulation.set_param("gains", pd.DataFrame([[1, 1, 1], [2, 2, 2]], index=["al", "zoe"]))
    assert list(simulation["tau"]) == [2, 1] and list(simulation["scaled"][:, 0]) == [8, 3]
    with pytest.raises(reflexa.ReflexaError, match="these differ: zoe"):
        simulation.set_input("u", {"al": 3})
    with pytest.raises(reflexa.ReflexaError):
        reflexa.run("lag.toml", param={"gains": pd.Series({"z": 1, "y": 2, "x": 3})})


def test_a_changed_diagram_keeps_its_comments_and_its_links(command):
    Path("top.toml").write_text('# Mine\n[blocks.first]\nuse = "lag.toml"\nu = 1\n')
    diagram = reflexa.Diagram("top.toml", duration=1)
    diagram.add_param("k", np.float64(2), doc='a "gain"')
    diagram.add_output("z", diagram.add_block("second", use="lag.toml", u="k * first.y"))
    diagram["blocks"]["first"]["tau"] = np.float32(0.5)
    Path("elsewhere").mkdir()
    diagram.save("elsewhere/top.toml")
    assert "# Mine" in Path("elsewhere/top.toml").read_text()
    command("run elsewhere/top.toml -o t.parquet")
    assert reflexa.run(pickle.loads(pickle.dumps(diagram))).trace.equals(pd.read_parquet("t.parquet"))
    with pytest.raises(reflexa.ReflexaError, match="already has `k`"):
        diagram.add_param("k", 1)


@pytest.mark.filterwarnings("ignore::reflexa.ReflexaWarning")
def test_every_bundled_diagram_opens_unchanged_and_takes_a_block(command):
    for address in (line.split()[0] for line in command("library").stdout.splitlines()):
        diagram = reflexa.Diagram(address)
        assert diagram.text == reflexa._native.read_diagram(address)
        diagram.add_output("added", diagram.add_block("added_block", "constant", value=3))
        assert tomllib.loads(diagram.text)["blocks"]["added_block"] == {"type": "constant", "value": 3}
        assert reflexa.Model(diagram).params == reflexa.Model(address).params
