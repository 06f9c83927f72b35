//! Calls and transactions, with no game around them.

use serde_json::json;

use super::context::{CallContext, Caller, Exchange};
use super::registry::Trigger;
use super::scripted::ScriptedHost;
use super::trace::TraceEntry;
use super::transaction::{Progress, Transaction};
use super::{Event, Fact, begin, calls};

fn context(caller: Caller) -> CallContext {
    let project = ScriptedHost::default().flag("a").start_tour().project;
    let story = begin(&project, None, None).unwrap();
    CallContext { project, story, caller, exchange: Exchange::default() }
}

#[test]
fn a_call_that_fails_changes_nothing() {
    let mut context = context(Caller::Handler);
    let before = context.story.clone();
    for (name, arguments) in [
        ("set_variable", json!(["a", 3])),
        ("give_item", json!(["ann", "teapot"])),
        ("place", json!(["dog", "street", "nowhere"])),
        ("place", json!(["ann", "street", "west"])),
        ("set_state", json!([null, "crate", "open"])),
        ("start_timer", json!(["bell", -1])),
        ("follow", json!(["dog", "dog"])),
        ("walk", json!(["dog", "nowhere", false])),
        ("end", json!([])),
        ("dance", json!([])),
    ] {
        assert!(
            calls::serve(&mut context, name, arguments.as_array().unwrap().clone()).is_err(),
            "{name}"
        );
        assert_eq!(context.story, before, "{name}");
    }
}

#[test]
fn only_those_whom_a_call_lists_may_make_it() {
    for (caller, may_read, may_write) in [
        (Caller::Handler, true, true),
        (Caller::Migration, true, true),
        (Caller::Routine, true, false),
        (Caller::Condition, true, false),
        (Caller::Stopped, false, false),
    ] {
        let mut context = context(caller);
        assert_eq!(calls::serve(&mut context, "variable", vec![json!("a")]).is_ok(), may_read);
        assert_eq!(
            calls::serve(&mut context, "set_variable", vec![json!("a"), json!(true)]).is_ok(),
            may_write
        );
    }
}

#[test]
fn a_failed_handler_is_undone_and_its_trace_keeps_only_the_reads() {
    let host =
        ScriptedHost::default().flag("a").flag("b").on(Trigger::Timer, "bell", async |script| {
            script.is_set("a")?;
            script.set("b")?;
            script.step("wait", json!([1])).await?;
            Err("it broke".into())
        });
    let mut scripts = host.start_tour();
    let mut story = begin(&scripts.project, None, None).unwrap();
    story.queue_mut().clear();
    let before = story.clone();
    story.push_event(Event::Timer { name: "bell".into() });

    story.start_trace(Default::default());
    let mut handler = Transaction::open(&mut scripts, &story, &[]).unwrap();
    let mut advance = || handler.advance(&mut scripts, &mut story, None, &mut Vec::new());
    assert!(matches!([advance(), advance()], [Progress::Waiting, Progress::RolledBack(_)]));
    let trace = story.end_trace();
    assert_eq!(story, before);
    assert!(trace.contains(&TraceEntry::Read(Fact::Variable("a".into()))));
    assert!(!trace.contains(&TraceEntry::Set(Fact::Variable("b".into()))));
}
