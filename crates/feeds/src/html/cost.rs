//! Building a tree from HTML can take time and memory out of all proportion to its length.
//!
//! The tags alone do not tell: what nests, what closes and what is copied depends on where they stand. So the
//! real parser is run first, with a tree that is only measured, and is stopped once that grows too costly.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::iter::successors;
use std::rc::Rc;

use html5ever::interface::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::StrTendril;
use html5ever::tree_builder::{TreeBuilder, TreeBuilderOpts};
use html5ever::{Attribute, QualName, local_name, ns};
use url::Url;

use super::tokens::tokenize;

/// The longest markup. Its tree can still take eighty times that.
const BYTES: usize = 3 << 20;

/// Time grows with the square of the depth, and some walks of the tree recurse.
const DEPTH: usize = 400;

/// A tree may have a node for every so many bytes of markup, and this many besides.
const BYTES_A_NODE: usize = 5;
const FREE_NODES: usize = 4096;

/// Its attributes, copied and with their links resolved, may be this many times the markup, and this many bytes besides.
const GROWTH: usize = 10;
const FREE_GROWTH_BYTES: usize = 4096;
/// What an attribute counts for besides its text.
const ATTRIBUTE_BYTES: usize = 8;

/// The most things that lengthen a list which the parser searches: markers, and further attributes of the root.
const LEFTOVERS: usize = 1000;
const MARKERS: [&str; 4] = ["applet", "marquee", "object", "template"];

/// The most characters that may need escaping. For each, the serialiser scans the rest of its text.
const ESCAPES: usize = 10_000;

/// How markup is to be parsed.
#[derive(Clone, Copy)]
pub(super) enum Parsing {
    /// As the sanitiser does: within a `div`, with scripting on.
    Fragment,
    /// As the search for a page's article does: whole, with scripting off.
    Page,
}

/// Whether `html` is fit to make a tree of, with its relative links starting from `base`.
pub(super) fn is_affordable(html: &str, base: Option<&Url>, parsing: Parsing) -> bool {
    if html.len() > BYTES {
        return false;
    }
    let meter = Meter { base_bytes: base.map_or(0, |base| base.as_str().len()), ..Meter::default() };
    let options = TreeBuilderOpts::default();
    let builder = match parsing {
        Parsing::Fragment => TreeBuilder::new_for_fragment(meter, Rc::default(), None, options),
        Parsing::Page => TreeBuilder::new(meter, TreeBuilderOpts { scripting_enabled: false, ..options }),
    };
    tokenize(html, builder, |builder| builder.sink.is_within_limits(html.len()))
}

/// Counts what a tree would hold, and keeps no more of it than the parser does.
#[derive(Default)]
struct Meter {
    base_bytes: usize,
    document: Rc<Node>,
    /// With the parser's complaints, which trees keep too.
    nodes: Cell<usize>,
    attribute_bytes: Cell<usize>,
    leftovers: Cell<usize>,
    escapes: Cell<usize>,
    deepest: Cell<usize>,
    /// Text that follows text joins its node.
    is_after_text: Cell<bool>,
}

struct Node {
    name: QualName,
    flags: ElementFlags,
    parent: RefCell<Option<Rc<Node>>>,
}

/// A `div`, which also stands for nodes whose names are never asked for.
impl Default for Node {
    fn default() -> Self {
        let name = QualName::new(None, ns!(html), local_name!("div"));
        Self { name, flags: ElementFlags::default(), parent: RefCell::default() }
    }
}

impl Node {
    fn parent(&self) -> Option<Rc<Self>> {
        self.parent.borrow().clone()
    }
}

impl Meter {
    fn is_within_limits(&self, markup_bytes: usize) -> bool {
        self.deepest.get() <= DEPTH
            && self.nodes.get() <= markup_bytes / BYTES_A_NODE + FREE_NODES
            && self.attribute_bytes.get() <= GROWTH * markup_bytes + FREE_GROWTH_BYTES
            && self.leftovers.get() <= LEFTOVERS
            && self.escapes.get() <= ESCAPES
    }

    fn count_node(&self) {
        self.nodes.update(|nodes| nodes + 1);
    }

    fn count_escapes(&self, text: &str) {
        // It finds a no-break space by its first byte, which other characters share.
        let escapes = text.bytes().filter(|byte| matches!(byte, b'&' | 0xc2)).count();
        self.escapes.update(|earlier| earlier + escapes);
    }

    fn bytes_of(&self, Attribute { name, value }: &Attribute) -> usize {
        let is_relative = matches!(&*name.local, "href" | "src") && !value.contains("://");
        ATTRIBUTE_BYTES + name.local.len() + value.len() + if is_relative { self.base_bytes } else { 0 }
    }
}

impl TreeSink for Meter {
    type Handle = Rc<Node>;
    type Output = ();
    type ElemName<'a> = &'a QualName;

    fn create_element(&self, name: QualName, attributes: Vec<Attribute>, flags: ElementFlags) -> Rc<Node> {
        self.count_node();
        attributes.iter().for_each(|attribute| self.count_escapes(&attribute.value));
        let bytes: usize = attributes.iter().map(|attribute| self.bytes_of(attribute)).sum();
        self.attribute_bytes.update(|earlier| earlier.saturating_add(bytes));
        self.leftovers.update(|earlier| earlier + usize::from(MARKERS.contains(&&*name.local)));
        Rc::new(Node { name, flags, parent: RefCell::default() })
    }

    fn create_comment(&self, _: StrTendril) -> Rc<Node> {
        self.count_node();
        Rc::default()
    }

    fn create_pi(&self, _: StrTendril, data: StrTendril) -> Rc<Node> {
        self.create_comment(data)
    }

    fn parse_error(&self, _: Cow<'static, str>) {
        self.count_node();
    }

    fn append(&self, parent: &Rc<Node>, child: NodeOrText<Rc<Node>>) {
        let was_after_text = self.is_after_text.replace(matches!(child, NodeOrText::AppendText(_)));
        match child {
            NodeOrText::AppendText(text) => {
                self.count_escapes(&text);
                if !was_after_text {
                    self.count_node();
                }
            }
            NodeOrText::AppendNode(node) => {
                node.parent.replace(Some(parent.clone()));
                let depth = successors(Some(parent.clone()), |node| node.parent()).take(DEPTH + 1).count();
                self.deepest.update(|deepest| deepest.max(depth));
            }
        }
    }

    fn append_before_sibling(&self, sibling: &Rc<Node>, child: NodeOrText<Rc<Node>>) {
        self.append_based_on_parent_node(sibling, sibling, child);
    }

    fn append_based_on_parent_node(
        &self,
        sibling: &Rc<Node>,
        fallback: &Rc<Node>,
        child: NodeOrText<Rc<Node>>,
    ) {
        self.append(sibling.parent().as_ref().unwrap_or(fallback), child);
    }

    fn remove_from_parent(&self, node: &Rc<Node>) {
        node.parent.take();
    }

    fn add_attrs_if_missing(&self, _: &Rc<Node>, attributes: Vec<Attribute>) {
        attributes.iter().for_each(|attribute| self.count_escapes(&attribute.value));
        self.leftovers.update(|earlier| earlier + 1 + attributes.len());
    }

    fn get_document(&self) -> Rc<Node> {
        self.document.clone()
    }

    fn get_template_contents(&self, template: &Rc<Node>) -> Rc<Node> {
        template.clone()
    }

    fn elem_name<'a>(&'a self, node: &'a Rc<Node>) -> &'a QualName {
        &node.name
    }

    fn is_mathml_annotation_xml_integration_point(&self, node: &Rc<Node>) -> bool {
        node.flags.mathml_annotation_xml_integration_point
    }

    fn same_node(&self, one: &Rc<Node>, other: &Rc<Node>) -> bool {
        Rc::ptr_eq(one, other)
    }

    /// The children gain an ancestor only where they have just lost one.
    fn reparent_children(&self, _: &Rc<Node>, _: &Rc<Node>) {}

    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}

    fn set_quirks_mode(&self, _: QuirksMode) {}

    fn finish(self) {}
}
