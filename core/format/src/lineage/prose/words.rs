//! The vocabulary of lineage wording, in lower case.

/// Words between spaces.
#[derive(Clone, Copy)]
pub struct Words(pub &'static str);

impl Words {
    pub fn has(self, word: &str) -> bool {
        let is_edge = |at: Option<&u8>| at.is_none_or(|byte| *byte == b' ');
        let bytes = self.0.as_bytes();
        !word.is_empty()
            && memchr::memmem::find_iter(bytes, word)
                .any(|at| is_edge(bytes[..at].last()) && is_edge(bytes.get(at + word.len())))
    }
}

pub const BE: Words = Words("is are was were be been being");
pub const AUXILIARY: Words = Words("do does did has have had");
pub const NEGATOR: Words = Words("not never cannot no longer without neither nor nothing none");
pub const MAYBE: Words = Words("may might could would can should to ought");
pub const MUST: Words = Words("must shall will");
pub const ADVERB: Words = Words(
    "also now hereby thereby thus therefore further explicitly formally officially directly \
    effectively deliberately intentionally otherwise accordingly consequently additionally \
    only just simply both still",
);
pub const PARTLY: Words = Words("partially partly partial narrowly largely mostly");
pub const WHOLLY: Words =
    Words("fully entirely completely wholly wholesale altogether outright totally");
/// What a decision is said to be when it is left alone.
pub const INTACT: Words = Words(
    "intact unchanged untouched unaffected unmodified unaltered valid binding active accepted \
    authoritative",
);
pub const DETERMINER: Words =
    Words("the a an its their his her our that these those one some each every all another any");
pub const SELF: Words = Words("this we i");
/// May stand between a verb and a number without naming a part.
pub const FILLER: Words = Words(
    "the a an our both only all of following decision decisions adr adrs entry entries record records \
    earlier prior previous old older existing former original",
);
pub const RECORD: Words = Words(
    "decision entry adr record document change choice policy rule ruling approach design \
    amendment revision update one",
);
/// A clause that opens with one of these is the entry speaking of itself.
pub const OWN_OPENER: Words = Words(
    "use uses adopt adopts add adds extend extends build builds follow follows move moves switch \
    switches drop drops remove removes introduce introduces implement implements clarify clarifies \
    choose chooses store stores require requires make makes set sets complement complements \
    migrate migrates keep run runs split splits relax relaxes accepted active adopted approved",
);
/// Ends the object of a verb.
pub const OBJECT_END: Words = Words(
    "while but except without because unless with by since as so which that who whose where when \
    if rather instead not though although whereas per until once after before provided pending \
    assuming then yet see via",
);
/// Makes the clause depend on something that may not happen.
pub const CONDITION: Words = Words(
    "if unless once until provided providing pending awaiting assuming suppose supposing whether \
    either depending condition conditional conditionally contingent approval acceptance consent \
    sign-off eventually someday tomorrow maybe perhaps possibly probably potentially presumably \
    arguably hopefully ideally alternatively hypothetically tentatively tbd todo",
);
/// Does too, unless it belongs to the new rule: `amends D-012 to retry when full`.
pub const TIMING: Words = Words("when whenever after upon later soon future");
/// Puts the words in another's mouth, or turns them down.
pub const HEARSAY: Words = Words(
    "say says said saying claim claims claimed claiming argue argues argued suggest suggests \
    suggested think thinks thought believe believes believed feel feels assume assumes assumed \
    allege alleges allegedly supposedly reportedly apparently according insist insists insisted \
    assert asserts asserted wrote writes stated told ask asks asked wonder wondered worries \
    propose proposes proposed consider considers considered considering reject rejects rejected \
    rejecting decline declined refuse refused avoid avoids avoided against abandoned discarded \
    dismissed withdrawn deferred postponed vetoed ruled untrue wrongly incorrectly mistakenly \
    deny denies denied doubt unclear e.g hope want wants wanted planned almost nearly",
);
/// Opens a remark that takes a statement back.
pub const VERDICT: Words = Words(
    "rejected declined discarded dismissed abandoned withdrawn vetoed deferred reverted false untrue \
    wrong proposed unconfirmed needs",
);
/// In a label or a heading: what follows is not what the entry decides.
pub const ASIDE: Words = Words(
    "alternative alternatives option options rejected considered discarded declined proposal \
    proposed question questions future later follow-up follow-ups todo next revisit example \
    examples quote quotes non-goal non-goals not pros cons risk risks unless if deferred \
    vendor feedback claim claims history out myth position format template",
);
pub const NOT_ADOPTED: Words = Words(
    "proposed proposal draft rejected declined withdrawn abandoned pending deferred postponed \
    not review discussion consideration open wip rfc cancelled canceled",
);
