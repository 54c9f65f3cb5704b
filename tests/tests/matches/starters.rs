//! Bots that are not written to our protocol by hand: the starters, and Kaggle's agents.

use serde_json::json;

use crate::support::{Lab, each, players};

#[test]
fn each_starter_plays_every_rule_set_as_it_comes_and_overwrites_nothing() {
    let lab = Lab::default();
    let is_installed =
        |program| std::process::Command::new(program).arg("--version").output().is_ok();
    // CI has all three, and a machine with only Python still tries that one.
    let is_ci = std::env::var_os("CI").is_some();
    let languages = [("python", "python3"), ("java", "javac"), ("javascript", "node")];
    let mut field = String::from("random");
    for (language, _) in languages.into_iter().filter(|it| is_ci || is_installed(it.1)) {
        let advice = lab.run(&format!("new {language} {language}"), 0).out;
        field += &format!(
            " {}",
            advice.split_whitespace().find(|it| it.starts_with("script:")).unwrap()
        );
    }
    for rules in ["connect4", "9,9,5,renju --swap2"] {
        let flags =
            "--gauntlet --games 2 --movetime 20000 --startup 60000 --concurrency 1 --seed 1";
        let summary = lab.summary(&format!("match {field} --rules {rules} {flags}"));
        assert!(
            players(&summary, "forfeits").as_array().unwrap().iter().all(|it| it == 0),
            "{summary}"
        );
    }
    lab.write("python/bot.py", "mine");
    lab.refuses("new python python", "is there already");
    assert_eq!(lab.read("python/bot.py"), "mine");
}

#[test]
fn a_kaggle_agent_sees_what_it_would_at_kaggle() {
    let lab = Lab::default();
    let agent = "calls = 0
def helper(): pass
def agent(observation, configuration):
    global calls
    calls += 1
    print('thinking', end='')
    assert (configuration.rows, configuration['columns'], configuration.inarow) == (4, 5, 3)
    assert calls == 1 and configuration.actTimeout == 2
    assert (observation.mark, observation['step']) == (1, 4)
    assert observation.board == [0] * 10 + [2, 2, 0, 0, 0] + [1, 1, 0, 0, 0]
    return 2
if __name__ == '__main__': raise SystemExit";
    lab.write("main.py", agent);
    lab.write(
        "positions",
        r#"{"moves":["a1","a2","b1","b2"]}"#.to_owned()
            + "\n"
            + r#"{"moves":["b1","b2","a1","a2"]}"#,
    );
    lab.run("check kaggle:main.py --rules 5,4,3,gravity --positions positions", 0);

    lab.write("stubborn.py", "agent = lambda observation: 0");
    lab.run("match kaggle:stubborn.py kaggle:stubborn.py --rules connect4 --empty-board --games 1 --out g", 0);
    assert!(each(&lab.games("g"), "fault").to_string().contains("column 0, which is full"));
    assert_eq!(lab.games("g")[0]["result"], json!("o"));
    lab.refuses("match kaggle:main.py random", "--rules connect4");
}
