//! Mailboxes and messages.

use super::*;

#[test]
fn any_usual_separator_parts_messages() {
    for separator in ["From ", "From - Mon, 02 Jan 2017 23:00:00 GMT", "From a@b.c Mon Jan  2 23:00:00 2017"]
    {
        let message = |body| format!("{separator}\nFrom: a@b.c\n\n{body}\n\n");
        let mailbox = message("cat\n\nFrom now on\nNote: this") + &message("dog");
        for saved in [format!("\u{feff}{mailbox}"), mailbox.replace('\n', "\r\n")] {
            assert_eq!(texts("a.txt", saved), ["cat\n\nFrom now on\nNote: this", "dog"], "{separator}");
        }
        assert_eq!(texts("a.mbox", mailbox.replace('\n', "\r")), texts("a.mbox", mailbox));
    }
    assert_eq!(texts("a.eml", "From: a@b.c\n\nFrom Jo\nTo: me"), ["From Jo\nTo: me"]);
}

#[test]
fn html_keeps_its_words_apart() {
    let message = "From: a@b.c\nContent-Type: text/html\n\n<style>p{}</style><div>one</div><div>two</div>";
    assert_eq!(Vec::from_iter(texts("a.eml", message)[0].split_whitespace()), ["one", "two"]);
}

#[test]
fn undeclared_bytes_are_decoded_or_counted() {
    let message = b"From: a@b.c\nSubject: caf\xe9\n\nLe caf\xe9 est tr\xe8s bon \xe0 No\xebl";
    assert_says(&briefs("a.eml", message)[0], &["<Le café est très bon à Noël>", "subject=café"]);
    assert_says(&notes("a.eml", message), &["1 message as windows-1252"]);
    let options = ReadOptions { encoding: Some("windows-1251".into()), ..Default::default() };
    let declared = b"From: a@b.c\nSubject: \xe4\xe0\nContent-Type: text/plain; charset=latin1\n\ncaf\xe9";
    let found = read_all(&[input("a.eml", declared)], &options).unwrap().0.documents;
    assert_says(&brief(&found[0]), &["<café>", "subject=да"]);
    let wrong = b"From: a@b.c\nContent-Type: text/plain; charset=utf-8\n\ncaf\xe9 au lait";
    assert_says(&notes("a.eml", wrong), &["broken characters in 1 document"]);
}

#[test]
fn what_cannot_be_read_is_refused() {
    let deep = "From: a@b.c\nContent-Type: message/rfc822\n\n";
    assert_says(&failure("a.eml", deep.repeat(50_000)), &["more parts than the limit"]);
    assert_eq!(documents("a.eml", deep.repeat(1000)).len(), 1);
    assert_says(&failure("a.mbox", b"\xff\xfeF\0r\0o\0m\0"), &["UTF-16"]);
    let options = ReadOptions { text_field: vec!["nope".into()], ..Default::default() };
    let error = read_all(&[input("a.eml", "From: a@b.c\n\ncat")], &options).unwrap_err();
    assert_says(&error.to_string(), &["`nope`", "subject"]);
}

#[test]
fn parts_are_decoded_and_attachments_left_out() {
    let message = "From: a@b.c\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\none\n--b\n\
        Content-Type: text/plain; charset=latin1\nContent-Transfer-Encoding: quoted-printable\n\ncaf=E9 se=\na\n--b\n\
        Content-Transfer-Encoding: base64\n\nd2FsbA==\n--b\nContent-Type: message/rfc822\n\nFrom: c\n\nother\n--b--\n";
    for saved in [message.to_owned(), message.replace('\n', "\r\n")] {
        assert_eq!(texts("a.eml", saved), ["one\ncafé sea\nwall"]);
    }
    assert_eq!(texts("a.eml", "From: a@b.c\nContent-Transfer-Encoding: base64\n\nd2Fs\nbA=="), ["wall"]);
}
