//! MATLAB's expressions, the workspace and masks.

use reflexa_import::{Import, Imported};

use crate::sketch::{Sketch, section, zipped};
use crate::support::{Trace, check, check_account, import, import_with, load, plain, setup};

fn constant(value: &str) -> Sketch {
    let mut sketch = Sketch::discrete("c: Constant\ny: Outport <- c");
    sketch.top().children[0].entries.push(("Value".to_owned(), value.to_owned()));
    sketch
}

fn with_script(script: &str, params: &[(&str, &str)], sketch: &Sketch) -> Imported {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("setup.m");
    std::fs::write(&path, script).unwrap();
    let params = params.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
    import_with(&Import { workspaces: vec![path], params, ..plain() }, sketch)
}

fn values(imported: &Imported) -> Vec<f64> {
    let model = load(imported).unwrap();
    let mut simulation = reflexa_runtime::Simulation::new(&model).unwrap();
    simulation.step().unwrap();
    let member = model.members().next().unwrap().to_owned();
    simulation.columns().map(|column| simulation.value(&member, column).unwrap()).collect()
}

#[test]
fn expressions_mean_what_they_do_in_matlab() {
    let cases: [(&str, &[f64]); 14] = [
        ("[1 -2, 3 - 4 -5]", &[1.0, -2.0, -1.0, -5.0]),
        ("[1 (2) +3]'", &[1.0, 2.0, 3.0]),
        ("-2^2 + 2^-1 + 2^3^2", &[60.5]),
        ("1:2:6", &[1.0, 3.0, 5.0]),
        ("[1 2; 3 4] * [1; 1]", &[3.0, 7.0]),
        ("2.^[1 2]./2", &[1.0, 2.0]),
        ("[1e-1 .5 5.]", &[0.1, 0.5, 5.0]),
        ("conv([1 1], [1 2])", &[1.0, 3.0, 2.0]),
        ("[zeros(1, 2) max([3 5]) linspace(0, 1, 3)]", &[0.0, 0.0, 5.0, 0.0, 0.5, 1.0]),
        ("~0 + (3 > 2 > 1) + (0 || -1)", &[2.0]),
        ("fix(-1.5) + rem(-7, 3) + mod(-7, 3)", &[0.0]),
        ("1 - (2 - 3) - 4 / (1 * 2)", &[0.0]),
        ("[1, ... more\n 2] % said\n", &[1.0, 2.0]),
        ("5--2", &[7.0]),
    ];
    for (expression, expected) in cases {
        assert_eq!(values(&import(&constant(expression))), expected, "{expression}");
    }
}

#[test]
fn variables_become_params_that_formulas_follow() {
    let script = "\u{feff}clear; clc\r\n%{\r\nJ = 0\r\n%}\r\nJ = 2; A = [1 2\r\n 3 4], motor.k = J * 5 % \
        a note\r\ndt = 1;";
    let imported = with_script(script, &[], &constant("[1/J, A(2, 1), A(end), A(2), motor.k, dt]"));
    assert_eq!(values(&imported), [0.5, 3.0, 4.0, 3.0, 10.0, 1.0]);
    assert!(imported.account.approximations.lines().is_empty());
    let changed = setup(&imported).param("J", "4").param("motor_k", "0").load().unwrap();
    Trace::of_model(&changed).starts("y[0]", &[0.25]);
}

#[test]
fn a_given_param_wins_and_the_script_follows_it() {
    let imported = with_script(
        "a = 1; b = 2 * a;",
        &[("a", "5"), ("m", "[[1, 2], [3, 4]]")],
        &constant("[a b m(2, 1)]"),
    );
    assert_eq!(values(&imported), [5.0, 10.0, 3.0]);
    let misspelt = with_script("b = 2 * a;", &[("a", "5"), ("B", "1")], &constant("b")).account.tasks.lines();
    assert_eq!(misspelt, ["`B`: a value was given, but the model reads no variable of this name."]);
}

#[test]
fn no_value_is_made_up_or_left_stale() {
    let script = "a = 1; b = 1; c = 1;\nif x\n a = 2;\nend\nb(2) = 3;\nc = system('touch it');\nd = e + 1;";
    let imported = with_script(script, &[], &constant("a + b + c + d + f"));
    let account = imported.account.to_string();
    let error = load(&imported).err().unwrap().to_string();
    for name in ["a", "b", "c", "d", "f"] {
        assert!(account.contains(&format!("`{name}`: no value")), "{account}");
        assert!(error.contains(&format!("`{name}` has no `value`")), "{error}");
    }
}

#[test]
fn scripts_mean_what_they_do_in_matlab() {
    let cases: [(&str, &[f64]); 9] = [
        ("K = 1;\nreturn\nK = 2;", &[1.0]),
        ("K = 1;\nfunction f\nK = 2;\nend", &[1.0]),
        ("K = 1;\n%{\n%{\nK = 3;\n%}\nK = 2;\n%}\n", &[1.0]),
        ("p.a = 1; q.a = 5; p = q; K = p.a;", &[5.0]),
        ("p.a = 1; p = struct('a', 5, 'b', [1 2]); K = p.a * p.b;", &[5.0, 10.0]),
        ("x = [10 20 30]; K = x(x > 1);", &[10.0, 20.0, 30.0]),
        ("x = [10 20 30]; big = x > 10; K = x(big);", &[20.0, 30.0]),
        ("n = int32(7); K = [double(n / 2), double(n) / 2];", &[4.0, 3.5]),
        ("K = uint8(200) + 100;", &[255.0]),
    ];
    for (script, expected) in cases {
        assert_eq!(values(&with_script(script, &[], &constant("K"))), expected, "{script}");
    }
    for script in ["K = 1; clear K", "K = 1; clear all", "K = sqrt(-4)", "p.a = 1; p = 2; K = p.a"] {
        check_account(&with_script(script, &[], &constant("K")), "`K`: no value");
    }
}

#[test]
fn the_callback_before_a_run_comes_after_the_files() {
    let mut sketch = constant("[K J]");
    sketch.model = sketch.model.with("PreLoadFcn", "a = 1;").with("InitFcn", "clear; K = 3 * a; J = 7;");
    assert_eq!(values(&with_script("a = 2; J = 2;", &[], &sketch)), [6.0, 7.0]);
}

#[test]
fn a_variable_that_is_built_in_is_named() {
    let blocks = "c: Constant\nf: DiscreteTransferFcn; InitialStates=x0 <- c";
    let sketch = Sketch::new("Solver=ode1; FixedStep=1; StopTime=last", blocks);
    check_account(&with_script("last = 2; x0 = 0;", &[], &sketch), "`last`, `x0`: the value is built into");
}

#[test]
fn a_param_can_make_a_pulse_vanish() {
    let sketch = Sketch::discrete("p: DiscretePulseGenerator; PulseWidth=w\ny: Outport <- p");
    let changed = setup(&with_script("w = 1", &[], &sketch)).param("w", "0").load().unwrap();
    Trace::of_model(&changed).starts("y", &[0, 0, 0]);
}

#[test]
fn a_mask_hides_the_workspace() {
    let masked = |block: &str, param: &str| {
        let mut sketch = Sketch::discrete(&format!("s: {block}\ny: Outport <- s"));
        let choices = vec![section("TypeOptions", "Cell=10;; Cell=20", Vec::new())];
        let params = vec![section("Simulink.MaskParameter", &format!("Name=k;; {param}"), choices)];
        sketch.top().children[0].children.push(section("Simulink.Mask", "", params));
        with_script("k = 9; p.a = 4; off = 7;", &[], &sketch)
    };
    let around = |value: &str| format!("SubSystem\n  c: Constant; Value={value}\n  out: Outport <- c");
    assert_eq!(values(&masked(&around("k.a"), "Value=p")), [4.0]);
    assert_eq!(values(&masked(&around("k"), "Type=popup;; Value=20")), [2.0]);
    assert_eq!(values(&masked(&around("k"), "Type=combobox;; Value=20")), [20.0]);
    assert_eq!(values(&masked(&around("k"), "Type=edit;; Value=off")), [7.0]);
    assert_eq!(values(&masked("Constant; Value=k", "Value=k + 1")), [10.0]);
    check_account(&masked(&around("k"), "Evaluate=off;; Value=20"), "it is text");
    let literal = "MaskVariables=k=&1; MaskValueString=5; Value=k";
    check_account(
        &with_script("k = 9", &[], &Sketch::discrete(&format!("c: Constant; {literal}"))),
        "it is text",
    );
}

#[test]
fn a_missing_value_is_given_once_at_the_top() {
    let sketch =
        Sketch::discrete("s: SubSystem\n  c: Constant; Value=2*K\n  out: Outport <- c\ny: Outport <- s");
    let mut imported = import(&sketch);
    imported.files[0].1 = imported.files[0].1.replace("K = { doc", "K = { value = 4, doc");
    assert_eq!(values(&imported), [8.0]);
}

#[test]
fn a_mask_gives_its_subsystem_params_of_its_own() {
    let inside = "  c: Constant; Value=a+twice+mode\n  out: Outport <- c";
    let lists = "MaskVariables=a=@1;mode=@2;; MaskValueString=3|b; MaskStyleString=edit,popup(a|b); \
        MaskInitialization=twice=2*a";
    check(&format!("b: SubSystem; {}\n{inside}", lists.replace(";; ", "; ")), &[11]);

    let mut sketch = Sketch::discrete(&format!("s: SubSystem\n{inside}\ny: Outport <- s"));
    let param = |entries| section("Simulink.MaskParameter", entries, Vec::new());
    let params =
        vec![param("Name=a;; Value=a + 1;; Prompt=Level"), param("Name=mode;; Type=checkbox;; Value=on")];
    sketch.top().children[0].children.push(section("Simulink.Mask", "Initialization=twice = 2 * a;", params));
    let imported = with_script("a = 1", &[], &sketch);
    assert_eq!(values(&imported), [7.0]);
    Trace::of_model(&setup(&imported).param("a", "2").load().unwrap()).starts("y", &[10]);
}

/// An element of a MAT-file, as MathWorks' "MAT-File Format" lays it out.
fn element(kind: u32, data: &[u8]) -> Vec<u8> {
    let mut bytes = [&kind.to_le_bytes(), &(data.len() as u32).to_le_bytes(), data].concat();
    bytes.resize(bytes.len().next_multiple_of(8), 0);
    bytes
}

fn array(class: u8, size: [u32; 2], contents: &[Vec<u8>]) -> Vec<u8> {
    let heading = [
        element(6, &[class, 0, 0, 0, 0, 0, 0, 0]),
        element(5, &size.map(u32::to_le_bytes).concat()),
        element(1, b""),
    ];
    element(14, &[heading.concat(), contents.concat()].concat())
}

pub fn saved_workspace() -> Vec<u8> {
    let k = array(6, [1, 1], &[element(9, &2.5f64.to_le_bytes())]);
    let m = array(6, [2, 2], &[element(2, &[1, 3, 2, 4])]);
    let fields = [element(5, &2u32.to_le_bytes()), element(1, b"k\0m\0"), k, m];
    [b"\0\x01IM\0\0\0\0".to_vec(), array(2, [1, 1], &fields)].concat()
}

#[test]
fn the_model_s_own_workspace_is_read() {
    let sketch = constant("[k m(1, 2)]");
    let parts = sketch.parts().into_iter().map(|(name, text)| (name, text.into_bytes()));
    let slx = zipped(parts.chain([("simulink/modelWorkspace.mxarray".to_owned(), saved_workspace())]));
    assert_eq!(values(&plain().convert(&slx).unwrap()), [2.5, 2.0]);

    let letters = |three: &[u8]| {
        let bits = three.iter().chain(&[0, 0]).take(3).fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        [18, 12, 6, 0].map(|shift| char::from(b' ' + (bits >> shift & 63) as u8))
    };
    let data: String = saved_workspace().chunks(3).flat_map(letters).collect();
    let record = section("DataRecord", "Tag=DataTag0", Vec::new()).with("Data", &data);
    let classic = Sketch {
        model: sketch.model.with("WSMdlFileData", "DataTag0"),
        others: vec![section("MatData", "", vec![record])],
    };
    assert_eq!(values(&plain().convert(classic.mdl().as_bytes()).unwrap()), [2.5, 2.0]);
}
