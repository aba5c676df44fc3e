//! A description comes back from its encoding as it was.

use pairwise_core::suite::Case;
use pairwise_core::{Condition, Effort, Group, Model, Scale};
use pairwise_report::description::{Description, Head, Locking, Parameter, Rule, Value};

fn example() -> Description {
    let mut model = Model::new([300, 2, 2, 2, 2]);
    model.strength = usize::MAX;
    model.parameters[0][299].invalid = true;
    model.parameters[1][0].weight = 0.1;
    model.groups.push(Group { parameters: vec![0, 2], strength: 2 });
    model.includes.push(vec![(0, 7), (4, 1)]);
    let wide = Condition::all([!Condition::one_of(0, [3, 64, 250]), Condition::is(2, 0)]);
    model.rules.push(Condition::is(1, 1).implies(wide));

    let scales = [
        Scale::Integers((0..300).map(|n| i128::MIN + n).collect()),
        Scale::None,
        Scale::Floats(vec![-0.1, f64::INFINITY]),
        Scale::Chars(vec!['\t', 'é']),
        Scale::Symbols { kind: 3, ids: vec![9, 4] },
    ];
    let mut suite = Description::new(model);
    for (size, scale) in suite.plan.model.sizes().into_iter().zip(scales) {
        let value =
            |n: usize| Value { source: n.to_string(), label: None, condition: format!("n == {n}") };
        let values = (0..size).map(value).collect();
        suite.parameters.push(Parameter { name: "n".into(), values, scale, within: None });
    }
    suite.parameters[1].values[1] =
        Value { source: "false".into(), label: Some("a\tb".into()), condition: "!n".into() };
    suite.rules =
        vec![Rule { text: "#[known_failure(n)]".into(), expected: Some("slow\n".into()) }];
    suite.plan.cases = vec![
        Case { row: vec![299, 0, 0, 1, 0], known_failure: None, ignored: true },
        Case { row: vec![16, 1, 1, 0, 1], known_failure: Some(0), ignored: false },
    ];
    suite.case_names = vec!["a".into(), "b".into()];
    suite.plan.ignored_values = vec![(0, 299)];
    (suite.serial, suite.explore, suite.features.default_is_off) = (true, Some(0), true);
    (suite.options.effort, suite.options.seed) = (Effort::Quick, 7);
    suite
}

#[test]
fn decoding_gives_back_what_was_encoded() {
    let text = example().encode();
    assert_eq!(Description::decode(&text), Some(example()));
    assert_eq!(Head::decode(&text).unwrap().case(1), Some((vec![16, 1, 1, 0, 1], Some(0))));
}

#[test]
fn a_locked_suite_keeps_its_key_and_its_numbers() {
    let mut suite = example();
    let (key, includes) = ("tests/a b.rs fits".to_owned(), vec![vec![(0, 7)]]);
    suite.locking = Some(Locking { key, model: 1, file: 2, known_failures: 0..1, includes });
    suite.case_names[1] = "case_017_known_failure_3".into();
    assert_eq!(Description::decode(&suite.encode()).as_ref(), Some(&suite));
    assert_eq!([0, 1].map(|index| suite.case_number(index)), [1, 17]);
}

#[test]
fn a_cut_text_is_refused_unless_it_ends_where_version_1_did() {
    let text = example().encode();
    let ends = text.match_indices('\t').map(|(at, _)| at + 1);
    let cuts = ends.filter(|&end| end < text.len());
    let accepted: Vec<usize> =
        cuts.filter(|&end| Description::decode(&text[..end]).is_some()).collect();
    assert_eq!(accepted.len(), 1);
    assert!(text[..accepted[0]].ends_with("\ta\t1\tb\t0\t"));
}

#[test]
fn the_stamp_follows_the_plan_but_not_the_features() {
    let stamp = |suite: &Description| Head::decode(&suite.encode()).unwrap().stamp;
    let mut suite = example();
    suite.features.enabled.push("tls".into());
    suite.features.default_is_off = false;
    assert_eq!(stamp(&suite), stamp(&example()));
    suite.plan.cases[0].row[0] = 1;
    assert_ne!(stamp(&suite), stamp(&example()));
}
