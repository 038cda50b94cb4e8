//! HTML, Markdown, DOCX and EPUB.

use super::archives::{claiming, zip};
use super::*;

#[test]
fn a_page_gives_its_main_text() {
    let page = r#"<!DOCTYPE html><html lang=en><title> Fish &amp; chips</title><script src="a"/>
        <meta name=Author content="A. Cook"><meta property="article:published_time" content="2020-03-04">
        <style>p {}</style><header>The Site</header><nav>Menu</nav><div class="with-sidebar">
        <h1>Cod</h1><p>It is <b>fr</b>ied
        in <a href=x>fat</a>.<p>Salt<br>it<svg><title>Icon</title></svg>
        <ul><li><a href=1>One</a><li><a href=2>Two</a><li><a href=3>Three</a></ul></div><div id=footer>Rights</div>"#;
    let expected = "a <Cod\n\nIt is fried in fat.\n\nSalt\nit> title=Fish & chips author=A. Cook date=2020-03-04 language=en";
    assert_eq!(briefs("a.html", page), [expected]);
    assert_eq!(briefs("a", page), [expected]);
    let keep = ReadOptions { keep_boilerplate: true, ..Default::default() };
    let all = read_all(&[input("a.html", page)], &keep).unwrap().0;
    assert_says(&all.documents[0].text, &["The Site", "Menu", "Three", "Rights"]);
    assert_eq!(texts("a.html", "<p>Sign in</p><main>Story</main><p>More</p>"), ["Story"]);
    assert_eq!(texts("a.html", "<nav>Top<p>All the rest"), ["Top\n\nAll the rest"]);
}

#[test]
fn endless_nesting_is_refused_but_unclosed_paragraphs_are_not() {
    assert_says(&failure("a.html", "<div>".repeat(100_000)), &["nested deeper"]);
    assert_says(&failure("a.md", ">".repeat(100_000)), &["nested deeper"]);
    assert_eq!(texts("a.html", "<p><font>a".repeat(10_000))[0].len(), 29_998);
}

#[test]
fn markdown_loses_its_marks() {
    let body =
        "# A *head*\n\nSee [this](http://a.b/c), ![alt](d.png)`code` https://e.f/g.\n\n- <b>item</b>\n";
    let text = "A head\n\nSee this, code .\n\nitem";
    for front in [
        "---\ntitle: \"T\"\ntags: [a, b]\nby:\n  name: N\n---\n",
        "+++\nby.name = 'N'\ntags = ['a', 'b']\ntitle = 'T'\n+++\n",
    ] {
        assert_says(
            &briefs("a.md", [front, body].concat())[0],
            &[&format!("a <{text}>"), "title=T", "tags=[a|b]", "by.name=N"],
        );
    }
    assert_eq!(texts("a.md", "---\nA heading\n---\nText"), ["A heading\n\nText"]);
    assert_says(&failure("a.md", "---\ntitle: a: b\n---\n"), &["front matter"]);
}

#[test]
fn a_word_document_reads_with_changes_accepted() {
    let body = "<w:document><w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Sp</w:t></w:r><w:ins><w:t>lit &amp; \
        </w:t></w:ins><w:del><w:delText>gone</w:delText></w:del><w:instrText>PAGE</w:instrText><w:t>x</w:t><w:tab/>\
        <w:t>y</w:t></w:p><w:p><w:t>Two</w:t><mc:Fallback><w:t>Two</w:t></mc:Fallback></w:p></w:document>";
    let file = zip(&[
        ("word/document.xml", body),
        ("[Content_Types].xml", ""),
        ("word/footnotes.xml", "<w:p><w:t>Note</w:t></w:p>"),
        ("docProps/core.xml", "<c><dc:title>T</dc:title><dc:creator>A</dc:creator></c>"),
    ]);
    for name in ["a.docx", "a"] {
        assert_eq!(briefs(name, &file), ["a <Split & x\ty\n\nTwo\n\nNote> title=T author=A"]);
    }
    assert_says(&failure("a.docx", claiming(file, 1 << 29)), &["decompression bomb"]);
    assert_says(&failure("a.docx", zip(&[("word/document.xml", &body[..66])])), &["damaged"]);
}

#[test]
fn a_book_is_read_in_the_order_of_its_spine() {
    let mut files = vec![
        ("mimetype", "application/epub+zip"),
        ("META-INF/container.xml", "<c><rootfile full-path='o/p.opf'/></c>"),
        (
            "o/p.opf",
            "<p><dc:title>T</dc:title><dc:date>1900</dc:date><dc:date>2020</dc:date><item id='a' href='a%20a.html'/>\
             <item id='b' href='../b.html'/><itemref idref='b'/><itemref idref='a'/></p>",
        ),
        ("o/a a.html", "<title/><p>Second <span class='pagenum'>{2}</span>part</p>"),
        ("b.html", "<nav>Contents</nav><header>First</header>"),
    ];
    assert_eq!(briefs("a.epub", zip(&files)), ["a <First\n\nSecond part> title=T date=1900"]);
    files.push(("META-INF/encryption.xml", "<e><CipherReference URI='b.html'/></e>"));
    assert_says(&failure("a.epub", zip(&files)), &["encrypted"]);
}

#[test]
fn a_page_is_in_the_encoding_that_it_declares() {
    for meta in ["charset=latin1", "http-equiv='Content-Type' content='text/html; charset=ISO-8859-1'"] {
        let head = format!("<!DOCTYPE html>\n<head><meta {meta}></head>It cost ");
        assert_eq!(texts("a.html", [head.as_bytes(), b"\xa35"].concat()), ["It cost £5"]);
        assert_eq!(texts("a.html", head + "£5"), ["It cost £5"]);
    }
}
