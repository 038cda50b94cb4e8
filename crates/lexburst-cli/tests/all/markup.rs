//! XML and SGML.

use crate::records::{counts, documents, read};
use crate::support::{Run, Scratch, corpus, run};

fn freq(name: &str, contents: impl AsRef<[u8]>, options: &[&str]) -> Run {
    Scratch::new().write(name, contents).run(&[&["freq", name], options].concat())
}

const TEI: &str = r#"<?xml version="1.0"?><!DOCTYPE TEI [<!ENTITY ship "Pequod">]>
<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>A Log</title><author>Ishmael</author></titleStmt>
<publicationStmt><date when="2020"/></publicationStmt><sourceDesc><bibl><date>1851</date></bibl></sourceDesc></fileDesc></teiHeader>
<text><body><head>One</head><p>The &ship; <hi>sail</hi>ed <fw>LOG 2</fw><choice><sic>teh</sic><corr>the</corr></choice> o-
<lb break="no"/>cean<lb/>caf&eacute;</p></body></text></TEI>"#;

#[test]
fn tei_gives_one_reading_and_no_header() {
    let expected = "log | A Log | Ishmael | 1851 | One The Pequod sailed the ocean café";
    assert_eq!(read("log.xml", TEI, "title,author,date"), [expected]);
    let kept = documents(Scratch::new().write("log.xml", TEI), &["log.xml", "--keep-boilerplate"], "");
    assert!(kept[0].starts_with("log | A Log Ishmael"));
}

#[test]
fn other_xml_is_a_list_of_records_or_one_text() {
    let list = r#"<export><speeches><speech id="a" party="Whig"><tags><tag>x</tag><tag>y</tag></tags><body><p>One</p><p>two</p></body></speech>
        <!-- <speech id="no"/> --><speech id="b" party="Tory"><body><![CDATA[Three <speech> four]]></body></speech></speeches></export>"#;
    assert_eq!(read("a.xml", list, "party"), ["a | Whig | One two", "b | Tory | Three speech four"]);
    let scratch = Scratch::new();
    assert_eq!(documents(scratch.write("a.xml", list), &["a.xml", "--where", "tags=y"], ""), ["a | One two"]);
    let article = "<article><title>On</title><sec><p>H<sub>2</sub>O</p></sec><sec><p>ice</p></sec></article>";
    assert_eq!(read("water.xml", article, "title"), ["water | On | On H2O ice"]);
}

#[test]
fn broken_or_explosive_xml_is_refused() {
    let scratch = Scratch::new();
    let freq = |contents: &str| scratch.write("a.xml", contents).run(&["freq", "a.xml"]);
    let broken = "<docs>\n<doc id='1'>one</doc>\n<doc id='2'><b>two</doc>\n<doc id='3'>three</doc>\n</docs>";
    let long_start =
        broken.replacen("<doc id='1'>one</doc>", "<doc id='0'>one</doc><doc id='1'>one</doc>", 1);
    freq(&long_start).fails(1, &["a.xml, line 3", "broken XML"]);
    assert_eq!(counts(scratch.run(&["freq", "a.xml", "--skip-bad"]).says(&["line 3"])), ["one 2", "three 1"]);
    freq("<TEI><text><p>cut short").fails(1, &["ends before"]);
    freq(&"<a>".repeat(1_000_000)).fails(1, &["nested deeper"]);
    freq(&format!("<!DOCTYPE a [<!ENTITY x '{}'>]><a>y{}</a>", "x ".repeat(5000), "&x;".repeat(5000)))
        .fails(1, &["entities"]);
    freq("<!DOCTYPE a [<!ENTITY x SYSTEM 'secret.txt'>]><a>y &x;</a>").fails(1, &["&x; is not declared"]);
}

#[test]
fn trec_gives_its_records() {
    let trec = "<DOC>\n<DOCNO> AP-1 </DOCNO><FILEID>x</FILEID><HEAD>Tax up</HEAD>\n<TEXT><P>If a < b, <b_enamex type=X>AT&T<e_enamex> wins<P>now</TEXT></DOC>\n\
        <DOC><DOCNO>2</DOCNO> loose words </DOC>";
    assert_eq!(
        read("ap880212", trec, "title"),
        ["AP-1 | Tax up | Tax up If a b AT T wins now", "2 |  | loose words"]
    );
}

#[test]
fn records_need_no_root_and_no_extension() {
    let wiki = "<doc id=\"1\" title=\"A\">\nant\n</doc>\n<doc id=\"2\" title=\"B\">\nbee\n</doc>\n";
    assert_eq!(read("wiki_00", wiki, "title"), ["1 | A | ant", "2 | B | bee"]);
    let gigaword = "<DOC id=\"A\" >\n<HEADLINE>Hi</HEADLINE><TEXT><P>ant</P></TEXT></DOC>\n<DOC id=\"B\" ><TEXT>bee</TEXT></DOC>";
    assert_eq!(read("afp", gigaword, ""), ["A | Hi ant", "B | bee"]);
    let joined = |file: &str| {
        ["ant", "bee"]
            .map(|word| format!("\u{feff}<?xml version='1.0'?>\n{}\n", file.replace('*', word)))
            .concat()
    };
    for file in ["<doc><p>*</p></doc>", "<docs><doc n='1'>*</doc></docs>", "<TEI><text>*</text></TEI>"] {
        assert_eq!(read("a.xml", &joined(file), ""), ["a:1 | ant", "a:2 | bee"], "{file}");
    }
    assert_eq!(read("chat", "<ann> hi\n<bo> ho\n", ""), ["chat | ann hi bo ho"]);
}

#[test]
fn what_lies_outside_the_records_is_reported() {
    let mixed = "<db><users><user>ant</user><user>ant</user></users><post>bee bee</post><post>bee</post><page>cat</page></db>";
    let left_out = ["left out 3 elements", "<page> in a.xml, <user> in a.xml", "--record"];
    assert_eq!(counts(freq("a.xml", mixed, &[]).says(&left_out)), ["bee 3"]);
    assert_eq!(counts(&freq("a.xml", mixed, &["--record", "User", "--record", "page"])), ["ant 2", "cat 1"]);
    assert_eq!(counts(&freq("a.xml", mixed, &["--record", "db"])), ["bee 3", "ant 2", "cat 1"]);
    freq("a.xml", mixed, &["--record", "pots"]).fails(1, &["no <pots> element"]);
    let book = "<book><intro>ant</intro><part n='1'>bee</part><part n='2'>cat</part><end>dog</end></book>";
    assert_eq!(read("a.xml", book, ""), ["a | ant bee cat dog"]);
}

#[test]
fn damage_between_records_is_a_fault_that_spares_them() {
    for (name, contents, fault) in [
        ("a.xml", "<docs><doc>ant</doc><doc>bee</doc>\n<do", "ends before"),
        ("a.xml", "<docs><doc>ant</doc>\n<doc>bee</doc>\n", "ends before"),
        ("a.xml", "<docs><doc>ant</doc>\n<doc>cat<doc>bee</doc></docs>", "broken XML"),
        ("a.xml", "<docs><doc>ant</doc><doc>bee</doc>\n<b>cat</b></doc></docs>", "did not start"),
        ("a.xml", "<a>ant bee</a>\ncat", "outside any record"),
        ("a.trec", "<DOC>ant bee</DOC>\n<DOCNO>2</DOCNO><TEXT>cat</TEXT></DOC>", "outside any record"),
        ("a.trec", "\n<DOCNO>1</DOCNO>cat</DOC><DOC>ant bee</DOC>", "outside any record"),
    ] {
        freq(name, contents, &[]).fails(1, &["line 2", fault]);
        assert_eq!(counts(freq(name, contents, &["--skip-bad"]).says(&["line 2"])), ["ant 1", "bee 1"]);
    }
    let nested = "<docs><doc id='a'>ant <doc>bee</doc></doc><doc id='b' text='x>y'/></docs>";
    assert_eq!(read("a.xml", nested, ""), ["a | ant bee", "b | x y"]);
}

#[test]
fn records_do_not_depend_on_their_size() {
    for pages in [2, 3000] {
        let book =
            format!("<book>{}</book>", format!("<page n='1'>{}</page>", "word ".repeat(30)).repeat(pages));
        let scratch = Scratch::new();
        scratch.write("a.xml", format!("<corpus>{}</corpus>", book.repeat(3)));
        assert_eq!(scratch.run(&["describe", "a.xml"]).rows()[0].number("documents"), 3.0);
    }
}

#[test]
fn entities_expand_within_limits() {
    let nested = r#"<!DOCTYPE l [<!ENTITY co "Acme"><!ENTITY full "&co; Ltd"><!ENTITY e "<hi>ant</hi>">]><l who="&full;">We &full; &e;</l>"#;
    assert_eq!(read("a.xml", nested, "who"), ["a | Acme Ltd | We Acme Ltd ant"]);
    let levels: String =
        (1..10).map(|n| format!("<!ENTITY a{n} '{}'>", format!("&a{};", n - 1).repeat(10))).collect();
    for root in ["<l>&a9;</l>", "<l who='&a9;'>a</l>", "<l>&me;</l>"] {
        let file = format!("<!DOCTYPE l [<!ENTITY me '&me;'><!ENTITY a0 ''>{levels}]>{root}");
        freq("a.xml", file, &[]).fails(1, &["entities"]);
    }
    for (length, levels) in [(2000, 1), (600, 2)] {
        let [start, end] = ["", "/"].map(|mark| format!("<{mark}{}>", "n".repeat(length)).repeat(levels));
        let record = format!("<doc><text>a</text>{start}<b>1</b><c>2</c>{end}</doc>");
        freq("a.xml", format!("<docs>{record}{record}</docs>"), &[]).fails(1, &["name longer"]);
    }
}

#[test]
fn a_declared_encoding_is_used_unless_the_file_is_unicode() {
    for word in [b"c\xbdur".as_slice(), "cœur".as_bytes()] {
        let file = [b"<?xml version='1.0' encoding='ISO-8859-15'?><a>", word, b"</a>"].concat();
        assert_eq!(counts(&freq("a.xml", file, &[])), ["cœur 1"]);
    }
}

#[test]
fn feeds_and_tables_give_text_without_html() {
    let rss = "<rss><channel><title>Blog</title><item><title>One</title><description><![CDATA[An <a href='x'>ant</a>&#8217;s]]></description></item></channel></rss>";
    assert_eq!(read("a.xml", rss, "title"), ["a | One | An ant’s"]);
    let atom = "<feed><entry><id>a</id><summary>no</summary><content type='html'>&lt;b>ant&lt;/b></content></entry>\
        <entry><id>b</id><content>bee &lt;cat></content></entry></feed>";
    assert_eq!(read("a.xml", atom, ""), ["a | ant", "b | bee cat"]);
    let posts = r#"<posts><row Id="1" Body="&lt;p&gt;An &lt;code&gt;ant&lt;/code&gt;&lt;/p&gt;"/><row Id="2" Body="&lt;p&gt;bee"/></posts>"#;
    assert_eq!(read("a.xml", posts, ""), ["1 | An ant", "2 | bee"]);
    let mysql = r#"<resultset><row><field name="id">7</field><field name="party">Whig</field><field name="text">ant</field></row></resultset>"#;
    assert_eq!(read("a.xml", mysql, "party"), ["7 | Whig | ant"]);
}

#[test]
fn articles_give_their_text_and_not_their_apparatus() {
    let jats = "<article><front><journal-meta><issn>1932-6203</issn></journal-meta><article-meta><title-group><article-title>On <italic>cats</italic></article-title>\
        </title-group><contrib-group><contrib><name><surname>Lee</surname><given-names>Ann</given-names></name></contrib></contrib-group>\
        <pub-date><month>3</month><year>2001</year></pub-date><abstract><p>Cats<xref ref-type='bibr'>1</xref> purr</p></abstract></article-meta></front>\
        <body><p>See <xref ref-type='fig'>Figure 2</xref></p></body><back><ref-list><ref>Smith</ref></ref-list></back></article>";
    let (fields, expected) =
        ("title,authors,date", "On cats | Lee, Ann | 2001-03 | On cats Cats purr See Figure 2");
    assert_eq!(read("a.nxml", jats, fields), [format!("a | {expected}")]);
    let set = format!("<pmc-articleset>{jats}{jats}</pmc-articleset>");
    assert_eq!(read("a.xml", &set, fields), [1, 2].map(|row| format!("a:{row} | {expected}")));
    let pubmed = "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>1</PMID><Article><ArticleTitle>Ant</ArticleTitle></Article>\
        <OtherAbstract><AbstractText>bee</AbstractText></OtherAbstract></MedlineCitation></PubmedArticle></PubmedArticleSet>";
    assert_eq!(read("a.xml", pubmed, ""), ["1 | Ant bee"]);
}

#[test]
fn tei_keeps_words_apart_and_keeps_their_layers() {
    let tei = |body: &str| format!("<TEI><teiHeader><title>Log</title></teiHeader><text>{body}</text></TEI>");
    let names = tei(
        "<p><forename>Jo</forename><surname>Lee</surname>'s <w lemma='a'>a</w><w>b</w></p><castItem><role>Lear</role><roleDesc>king</roleDesc></castItem>",
    );
    assert_eq!(read("a.xml", &names, ""), ["a | Jo Lee's a b Lear king"]);
    freq("a.xml", names, &[]).says(&["lemmas and tags of 1 document"]);
    let tagged =
        tei("<head>One</head><p><w lemma='the' pos='DET'>The</w><w lemma='dog' pos='NOUN'>dogs</w></p>");
    assert_eq!(read("a.xml", &tagged, ""), ["a | One The dogs"]);
    let nouns = ["--layer", "lemma", "--pos", "NOUN", "--keep-boilerplate"];
    assert_eq!(counts(&freq("a.xml", tagged, &nouns)), ["dog 1"]);
    let bnc = tei(
        "<w c5='NN2' pos='SUBST'>Cats </w><w c5='PRP' pos='PREP'>in </w><w c5='NP0' pos='SUBST'>Rome</w><c c5='PUN'>.</c>",
    );
    assert_eq!(counts(&freq("a.xml", bnc, &["--layer", "upos"])), ["adp 1", "noun 1", "propn 1", "punct 1"]);
    freq("a.xml", tei("<w pos='NN'>Hunde</w><w pos='ADV'>hier</w>"), &["--layer", "upos"])
        .fails(1, &["no upos layer"]);
}

#[test]
fn sgml_takes_only_whole_tags_as_tags() {
    let text = |body: &str| read("a.trec", &format!("<DOC><DOCNO>1</DOCNO><TEXT>{body}</TEXT></DOC>"), "");
    assert_eq!(text("if a <b then c"), ["1 | if a b then c"]);
    assert_eq!(
        text("to <jo@x> x<y and z>w <F P=105>ant</F> <!-- <b>no</b> -->"),
        ["1 | to jo x x y and z w ant"]
    );
    assert_eq!(
        text("a&hyph;b&blank;c<TABLECELL>one</TABLECELL><TABLECELL>two</TABLECELL>"),
        text("a-b c one two")
    );
    let web = "<DOC><DOCNO>W</DOCNO><DOCHDR>x</DOCHDR><title>Hi</title><script>var a</script><h2>Top</h2>ant<hr noshade></DOC>";
    assert_eq!(read("a.trec", web, "title"), ["W | Hi | Hi Top ant"]);
    let topic = "<top>\n<num> Number: 301\n<title> Crime\n<desc> Description:\nName gangs.\n</top>";
    assert_eq!(read("topics.301", topic, "title"), ["301 | Crime | Crime Name gangs"]);
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn senseval_is_known_by_its_start() {
    assert_eq!(run(&["describe", &corpus("senseval/interest.pos.gz")]).rows()[0].number("documents"), 2368.0);
}

#[test]
fn an_option_that_fits_no_file_is_refused() {
    let scratch = Scratch::new();
    scratch.write("a.csv", "text\nsea\n").write("b.txt", "The wall").write("c.xml", "<a><b>gull</b></a>");
    scratch.run(&["freq", "a.csv", "--record", "b"]).fails(2, &["--record", "XML"]);
    scratch.run(&["index", "a.csv", "--record", "b", "-o", "a.lxb"]).fails(2, &["--record"]);
    scratch.run(&["freq", "b.txt", "--id-field", "b"]).fails(2, &["--id-field"]);
    assert_eq!(scratch.run(&["freq", "a.csv", "c.xml", "--record", "b"]).column("term"), ["gull", "sea"]);
}
