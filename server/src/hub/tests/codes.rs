//! Codes: another device, a lost name, and a second organiser.

use super::*;
use crate::limits::*;

fn code(rig: &mut Rig, conn: ConnId, asked: Json) -> Json {
    rig.say(conn, "code", asked);
    rig.skip_to(conn, "code")["code"].clone()
}

fn device() -> Json {
    json!({"what": "device"})
}

/// The answer to a `hello` from the device that has the key of `owner`.
fn knock(rig: &mut Rig, name: &str, owner: &str, code: &Json) -> (ConnId, Json) {
    let conn = rig.connect();
    rig.say(conn, "hello", json!({"version": 2, "name": name, "key": key_of(owner), "code": code}));
    (conn, rig.next_event(conn))
}

fn refusal(rig: &mut Rig, name: &str, owner: &str, code: &Json) -> Json {
    let (conn, answer) = knock(rig, name, owner, code);
    rig.hang_up(conn);
    answer["code"].clone()
}

#[test]
fn a_code_adds_one_device_and_may_be_repeated_by_that_one_alone() {
    let mut rig = Rig::new();
    let (ada, host) = (rig.member("ada"), rig.organiser());
    rig.say(host, "doors", json!({"closed": true}));
    let (replaced, given) = (code(&mut rig, ada, device()), code(&mut rig, ada, device()));
    assert_eq!(refusal(&mut rig, "", "phone", &replaced), "bad_code");
    let typed = json!(given.as_str().unwrap().to_lowercase().replace('-', " "));
    for _ in 0..2 {
        assert_eq!(knock(&mut rig, "", "phone", &typed).1["owns"], "ada");
    }
    rig.hear(ada, "code_used", json!({"what": "device"}));
    rig.hears_nothing(ada);
    assert_eq!(refusal(&mut rig, "", "thief", &given), "bad_code");

    rig.restart();
    for owner in ["ada", "phone"] {
        assert_eq!(knock(&mut rig, "ada", owner, &Json::Null).1["name"], "ada");
    }
}

#[test]
fn a_code_expires_and_wrong_ones_are_limited_for_each_address_and_for_all() {
    let mut rig = Rig::new();
    let ada = rig.member("ada");
    let old = code(&mut rig, ada, device());
    rig.wait(CODE_LIFE.as_secs_f64());
    let given = code(&mut rig, ada, device());
    rig.wait(1.0);
    let from =
        |rig: &mut Rig, last: u32| rig.origin = Origin::Socket([192, 0, 2, last as u8].into());
    let guess = |rig: &mut Rig| {
        (0..WRONG_CODE_RATE.burst).for_each(|_| assert_eq!(refusal(rig, "", "x", &old), "bad_code"))
    };
    from(&mut rig, 0);
    guess(&mut rig);
    assert_eq!(refusal(&mut rig, "", "phone", &given), "bad_code");
    from(&mut rig, 1);
    assert_eq!(knock(&mut rig, "", "phone", &given).1["owns"], "ada");

    for address in 1..ALL_WRONG_CODES_RATE.burst / WRONG_CODE_RATE.burst {
        from(&mut rig, address);
        guess(&mut rig);
    }
    from(&mut rig, 255);
    assert_eq!(refusal(&mut rig, "", "phone", &given), "bad_code");
    rig.wait(1.0);
    assert_eq!(knock(&mut rig, "", "phone", &given).1["owns"], "ada");
}

#[test]
fn a_recovered_name_keeps_its_game_and_shuts_the_old_devices_out() {
    let mut rig = Rig::new();
    let first = rig.member("ada");
    let [older, _] = rig.challenge(json!({}));
    let [old, _] = rig.challenge(json!({}));
    let spare = code(&mut rig, old, device());
    let host = rig.organiser();
    assert_eq!(refusal(&mut rig, "ADA", "new", &Json::Null), "name_taken");
    assert_eq!(rig.hub.players().wanted, ["ada"]);
    rig.is_refused(first, "code", json!({"what": "recovery", "name": "bob"}), "not_allowed");
    rig.is_refused(host, "free_name", json!({"name": "ada"}), "not_allowed");
    let given = code(&mut rig, host, json!({"what": "recovery", "name": "Ada"}));
    rig.hears_nothing(first);

    let (new, welcome) = knock(&mut rig, "", "new", &given);
    assert_eq!((&welcome["owns"], &welcome["seated"]), (&json!("ada"), &json!(true)));
    rig.hear(new, "started", json!({"game": 2}));
    rig.is_sent_away(first, "kicked");
    assert!(rig.hub.players().wanted.is_empty());
    assert_eq!(refusal(&mut rig, "", "ada", &spare), "bad_code");
    for _ in 0..2 {
        assert_eq!(refusal(&mut rig, "ada", "ada", &Json::Null), "name_taken");
        for conn in [older, old] {
            let back = rig.come_back(conn);
            rig.hears_nothing(back);
        }
        rig.restart();
    }
    assert_eq!(rig.hub.tally().playing, 2);
}

#[test]
fn a_mute_or_a_ban_holds_on_every_device_of_a_name() {
    let mut rig = Rig::new();
    let (ada, host) = (rig.member("ada"), rig.organiser());
    rig.say(host, "mute", json!({"name": "ada"}));
    let given = code(&mut rig, ada, device());
    knock(&mut rig, "", "phone", &given);
    let (alias, _) = knock(&mut rig, "alias", "phone", &Json::Null);
    rig.is_refused(alias, "chat", json!({"text": "hi"}), "not_allowed");

    let spare = code(&mut rig, ada, device());
    rig.say(host, "kick", json!({"name": "ada", "keep_out": true}));
    assert_eq!(refusal(&mut rig, "other", "phone", &Json::Null), "kicked");
    assert_eq!(refusal(&mut rig, "", "tablet", &spare), "kicked");
    rig.say(host, "pardon", json!({"name": "ada"}));
    assert_eq!(knock(&mut rig, "ada", "phone", &Json::Null).1["type"], "welcome");
}

#[test]
fn an_organiser_by_code_stays_one_until_a_kick_or_a_new_key() {
    let mut rig = Rig::new();
    let organises =
        |rig: &mut Rig, name| knock(rig, name, name, &Json::Null).1["organiser"] == true;
    let (host, ada) = (rig.organiser(), rig.member("ada"));
    rig.is_refused(ada, "code", json!({"what": "organiser"}), "not_allowed");
    for name in ["olga", "thief"] {
        let given = code(&mut rig, host, json!({"what": "organiser"}));
        assert_eq!(refusal(&mut rig, "", name, &given), "bad_message");
        assert_eq!(refusal(&mut rig, "ada", name, &given), "name_taken");
        assert_eq!(knock(&mut rig, name, name, &given).1["organiser"], true);
        rig.hear(host, "code_used", json!({"name": name}));
    }
    let (twin, _) = knock(&mut rig, "host", "thief", &Json::Null);
    rig.say(host, "kick", json!({"name": "host"}));
    rig.is_sent_away(twin, "kicked");
    rig.hear(host, "done", json!({}));

    rig.restart();
    assert!(organises(&mut rig, "olga") && !organises(&mut rig, "thief"));
    rig.hub.context.settings.organiser = KeyHash([1; 32]);
    rig.restart();
    assert!(!organises(&mut rig, "olga"));
}
