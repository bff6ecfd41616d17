//! `reflexa sensitivity`.

use std::f64::consts::PI;

use crate::support::*;

#[test]
fn ishigamis_function_has_its_closed_form_indices() {
    let folder = tempfile::tempdir().unwrap();
    let diagram = repository("examples/ishigami.toml");
    let command = format!(
        "sensitivity '{}' --free x1 --free x2 --free x3 --measure last:y --draws 8192",
        diagram.display()
    );
    let indices = printed(folder.path(), &format!("{command} --plot p.svg --threads 1"));
    assert!(indices.starts_with("measure,param,first,total,") && indices.contains("last_y,x2,"));
    let (a, b) = (7.0, 0.1);
    let of_x1 = (1.0 + b * PI.powi(4) / 5.0).powi(2) / 2.0;
    let of_x2 = a * a / 8.0;
    let of_x1_with_x3 = 8.0 * b * b * PI.powi(8) / 225.0;
    let variance = of_x1 + of_x2 + of_x1_with_x3;
    for (order, parts) in
        [("first", [of_x1, of_x2, 0.0]), ("total", [of_x1 + of_x1_with_x3, of_x2, of_x1_with_x3])]
    {
        let [values, lows, highs] =
            ["", "_low", "_high"].map(|end| column(&indices, &format!("{order}{end}")));
        for (index, exact) in parts.map(|part| part / variance).into_iter().enumerate() {
            assert!(
                (values[index] - exact).abs() < 0.01 && (lows[index]..highs[index]).contains(&exact),
                "{indices}"
            );
        }
    }
    assert!(read(folder.path().join("p.svg")).contains(">x3<"));
    assert_eq!(printed(folder.path(), &format!("{command} --threads 3")), indices);
}

#[test]
fn chance_gets_its_share_and_a_measure_that_never_moves_is_named() {
    let diagram = "duration = 0\nparams.level = 0\nblocks.luck = { type = 'random', distribution = \
        'uniform' }\noutputs = { y = 'level + \
        luck', flat = '2' }";
    let folder = folder_with(&[("d.toml", diagram)]);
    let outcome = run(
        folder.path(),
        "sensitivity d.toml --free level=0..2 --measure last:y --measure last:flat --draws 4096",
    );
    // The variances are 4/12 and 1/12.
    let total = column(&outcome.stdout, "total");
    assert!((total[0] - 0.8).abs() < 0.03 && (total[1] - 0.2).abs() < 0.03 && total[2].is_nan(), "{total:?}");
    assert!(
        outcome.stdout.contains("last_y,(chance),")
            && outcome.stderr.contains("`last_flat` is the same in every run")
    );
}
