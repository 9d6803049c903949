//! All of these secrets are made up. They are learnt for the whole process, so no other test uses them.

use super::variables::secrets_among;
use super::{Variable, learn_environment, learn_named};
use crate::text::Masked;

fn learn(variables: &[(&str, &str)]) {
    learn_environment(variables.iter().map(|(n, v)| (n.to_string(), v.to_string())).collect());
}

#[test]
fn a_variable_is_secret_by_its_name_or_by_its_randomness() {
    let hash = "4f1c09ab".repeat(5);
    let uuid = "3b241101-e2bb-4255-8caf-4136c566a962";
    for (name, value, is_secret) in [
        ("API_TOKEN", "made-up-value", true),
        ("PGPASSWORD", "made-up-value", true),
        ("npm_config_apikey", "made-up-value", true),
        ("DB_PASS", "made-up-value", true),
        ("CI_TOKEN", &hash, true),
        ("AWS_SECRET", "/q7Lr2Vx9+Tn4Wc8/Ky1Pd6Hs3Mb5Zf0GjUaXeOi", true),
        ("BILLING", "Jd4n8Rw2Xk6Tq1Vz9Bm3Lp7Cy5Hs0GfA", true),
        ("BILLING", "9d41c7e0b35f82a6d1c94e7b03f58a26", true),
        ("BILLING", uuid, true),
        ("WORKFLOW_ID", uuid, false),
        ("PARENT", &hash, false),
        ("API_TOKEN", "short", false),
        ("SSH_KEY", "/home/someone/.ssh/id_ed25519", false),
        ("APP_CREDENTIALS", r"C:\keys\service.json", false),
        ("APP_CREDENTIALS", "keys/service.json", false),
        ("GIT_AUTHOR_NAME", "A Long Name", false),
        ("TOKENIZER_NAME", "bert-base-uncased", false),
        ("AUTH_URL", "http://localhost:8080", false),
        ("JOB_NAME", "py311-django42-e2e-s3", false),
        ("TARGET", "x86_64-unknown-linux-gnu", false),
        ("BRANCH", "feature/SHOP-1234-add-s3-uploads", false),
    ] {
        assert_eq!(
            !secrets_among(&[Variable { name, value }]).is_empty(),
            is_secret,
            "{name}={value}"
        );
    }
    let cache = ["CACHE_KEY", "GIT_COMMIT"].map(|name| Variable { name, value: &hash });
    assert_eq!(secrets_among(&cache), []);
}

#[test]
fn a_secret_is_known_by_its_shape() {
    let random = "aB3dE6gH9".repeat(4);
    let key = "-----BEGIN RSA PRIVATE KEY-----\nQUJD\nREVG\n-----END RSA PRIVATE KEY-----";
    for (text, shown) in [
        (format!("bad ghp_{random}."), "bad ***."),
        (format!("bad github_pat_{random}_x"), "bad ***"),
        ("'ghs_aB3dE6gH...9aB3dE6gH9' == 1".into(), "'***' == 1"),
        (format!("'url...E6gH9aB3dE6gH9' != url/ghp_{random}"), "'url...***' != url/***"),
        (format!("glpat-{random} ok"), "*** ok"),
        (format!("xoxb-123-{random} ok"), "*** ok"),
        (format!("AKIA{} ok", "AB12".repeat(4)), "*** ok"),
        (format!("jwt eyJ{random}.eyJ{random}.{random} ok"), "jwt *** ok"),
        (format!("a {key} b"), "a *** b"),
        (format!("a {}", &key[..36]), "a ***"),
        (format!("({})", &key[32..]), "(***-----END RSA PRIVATE KEY-----)"),
        ("db://shop:p@ss@host/x".into(), "db://shop:***@host/x"),
        ("db://shop:pa/ss@host/x".into(), "db://shop:***@host/x"),
        ("db://shop:pass…".into(), "db://shop:***…"),
        ("Authorization: Bearer abc sent".into(), "Authorization: Bearer *** sent"),
        ("{'authorization': b'Basic QUJD'}".into(), "{'authorization': b'Basic ***'}"),
        (r#"{\"Authorization\":\"k3y-0f-0urs\"}"#.into(), r#"{\"Authorization\":\"***\"}"#),
        (
            "Authorization: Digest user=\"a\", response=\"b\"\nc".into(),
            "Authorization: Digest ***\nc",
        ),
    ] {
        assert_eq!(Masked::new(&text), shown);
    }
    for harmless in [
        "http://localhost:3000/@vite/client",
        "file:///C:/shop/node_modules/@scope/a.js",
        "http://[::1]:80/a@b",
        "http://localhost:8080?email=a@b.c",
        "Authorization, basic login failed",
        "Authorization: rejects an expired token",
        "Authorization::test_version2_round_trip",
        "com.shop.KeyJsonSerializerFactory.create.invoke",
        "test_laughs_at_everything_that_is_funny",
    ] {
        assert_eq!(Masked::prose(harmless), harmless);
    }
}

#[test]
fn a_value_is_masked_whole_by_lines_escaped_and_at_a_cut() {
    learn(&[
        ("A_TOKEN", "quince-7731.medlar-9904"),
        ("A_KEY", "sloe-line-one-1\n  sloe-line-two-2\n}"),
        ("A_PASSWORD", r#"rowan"12\34"#),
        ("A_PASS", "Grüße 9x"),
        ("A_CREDENTIALS", r#"{"kind": "shop", "secret": "Zp4Qh7Wn2Kd8"}"#),
        ("A_URL", "db://shop:damson5566@host"),
    ]);
    for (text, shown) in [
        ("xquince-7731.medlar-9904x", "x***x"),
        ("'quince-7731...dlar-9904'", "'***..***'"),
        ("'quince-77[9 chars]dlar-9904'", "'***[9 chars]***'"),
        ("got quince-773…", "got ***…"),
        ("E   - lar-9904\nE   + x", "E   - ***\nE   + x"),
        ("not ince-7731.medlar-9 but", "not *** but"),
        ("parsed: {'secret': 'Zp4Qh7Wn2Kd8'}", "parsed: {'secret': '***'}"),
        (r"t[Gr\xfc\xdfe 9x] T/Grüße_9x Gr%C3%BC%C3%9Fe%209x", "t[***] T/*** ***"),
        ("quince-77 is no piece at a cut", "quince-77 is no piece at a cut"),
        ("E sloe-line-two-2 }", "E *** }"),
        (r#""rowan\"12\\34""#, r#""***""#),
        ("wrong password damson5566", "wrong password ***"),
    ] {
        let masked = Masked::prose(text);
        assert_eq!((&*masked, masked.original()), (shown, text));
    }
}

#[test]
fn a_plain_word_stays_in_ids_and_paths() {
    learn(&[
        ("B_PASSWORD", "mulberry"),
        ("B_SECRET", "test_loquat"),
        ("PIN", "90417"),
        ("B_KEY", "org.sloe.shop"),
    ]);
    learn_named(&["PIN".into(), "NOT_SET".into()]);
    let paths =
        "tests/mulberry/a.py mulberry.py test_mulberry test_loquat_reset 190417 org.sloe.shop.Cart";
    assert_eq!(Masked::prose(paths), paths);
    assert_eq!(Masked::prose("not mulberry, test_loquat or 90417."), "not ***, *** or ***.");
    assert_eq!(Masked::new("t[mulberry] t[test_loquat]"), "t[mulberry] t[***]");
}

#[test]
fn a_cut_leaves_no_piece() {
    learn(&[("C_TOKEN", "persimmon-4410")]);
    let text = "is persimmon-4410 é";
    assert_eq!(Masked::prose(text).clipped(8), "is ***…");
    assert_eq!(Masked::part_of_prose(text, 0..8), "is ***");
    assert_eq!(Masked::part_of_prose(text, 15..text.len()), "*** é");
    assert_eq!(Masked::end_of_prose(&format!("{} left", "k".repeat(900))), "*** left");
}
