//! Variables, items, timers and other plain facts.

use crate::content::{Content, Value};
use crate::story::event::Event;
use crate::story::expression::Expression;
use crate::story::fact::Fact;
use crate::story::trace::{Trace, TraceEntry};

use super::Story;

impl Story {
    pub fn variable(&self, name: &str) -> Option<&Value> {
        self.read(|| Fact::Variable(name.to_owned()));
        self.state.variables.get(name)
    }

    /// What a variable holds, if the solver is treating it as a symbolic number or text.
    pub fn expression(&self, name: &str) -> Option<Expression> {
        self.with_trace(|trace| trace.expression(name))?
    }

    pub fn set_variable(&mut self, name: &str, value: Value) {
        if self.expression(name).is_some() {
            return self.note(TraceEntry::Assign(name.to_owned(), Expression::Constant(value)));
        }
        self.write(Fact::Variable(name.to_owned()));
        self.state.set_variable(name, value);
    }

    /// Unlike reading and then setting, this lets the solver see that a score decides nothing.
    pub fn add_to_variable(&mut self, name: &str, amount: i64) -> Result<(), String> {
        let too_large = || format!("`{name}` holds whole numbers of up to 18 digits");
        if let Some(held) = self.expression(name) {
            let sum = held.plus(amount).ok_or_else(too_large)?;
            self.note(TraceEntry::Assign(name.to_owned(), sum));
            return Ok(());
        }
        let Some(Value::Int(number)) = self.state.variables.get(name) else {
            return Err(format!("`{name}` is no whole number"));
        };
        let sum = number.checked_add(amount).ok_or_else(too_large)?;
        self.state.set_variable(name, Value::Int(sum));
        self.note(TraceEntry::Add(Fact::Variable(name.to_owned())));
        self.history.touch(Fact::Variable(name.to_owned()));
        self.revision += 1;
        Ok(())
    }

    pub fn chapter(&self) -> Option<&str> {
        self.read(|| Fact::Chapter);
        self.state.chapter.as_deref()
    }

    pub fn set_chapter(&mut self, name: &str) {
        self.write(Fact::Chapter);
        self.state.chapter = Some(name.to_owned());
        self.history.chapters.retain(|begun| begun != name);
        self.history.chapters.push(name.to_owned());
    }

    /// True only the first time that it is asked with a key.
    pub fn is_first_time(&mut self, key: &str) -> bool {
        self.write_part(Fact::Seen(key.to_owned()));
        self.state.seen.insert(key.to_owned())
    }

    pub fn has_seen(&self, key: &str) -> bool {
        self.read(|| Fact::Seen(key.to_owned()));
        self.state.seen.contains(key)
    }

    pub fn set_seen(&mut self, key: &str, is_seen: bool) {
        self.write(Fact::Seen(key.to_owned()));
        if is_seen {
            self.state.seen.insert(key.to_owned());
        } else {
            self.state.seen.remove(key);
        }
    }

    pub fn was_chosen(&self, option: &str) -> bool {
        self.read(|| Fact::Chosen(option.to_owned()));
        self.state.chosen.contains(option)
    }

    pub fn mark_chosen(&mut self, option: &str) {
        self.write(Fact::Chosen(option.to_owned()));
        self.state.chosen.insert(option.to_owned());
    }

    pub fn has_item(&self, actor: &str, item: &str) -> bool {
        self.read(|| Fact::Has(actor.to_owned(), item.to_owned()));
        self.state.actors[actor].inventory.iter().any(|held| held == item)
    }

    pub fn count_items(&self, content: &Content, actor: &str) -> i64 {
        let fact = |item: &String| Fact::Has(actor.to_owned(), item.clone());
        let is_tallied = |item: &&String| {
            let is_so = |trace: &mut Trace| {
                trace.abstraction.counts_items && trace.is_untouched(&fact(item))
            };
            self.with_trace(is_so) == Some(true)
        };
        let (tallied, others): (Vec<_>, Vec<_>) = content.items.keys().partition(is_tallied);
        let mut count = others.into_iter().filter(|item| self.has_item(actor, item)).count() as i64;
        if !tallied.is_empty() {
            let held = &self.state.actors[actor].inventory;
            let sum = tallied.iter().filter(|item| held.contains(item)).count() as i64;
            let members = tallied.into_iter().map(|item| (fact(item), 1)).collect();
            count += self.with_trace(|trace| trace.tally(members, sum)).unwrap_or(sum);
        }
        count
    }

    /// In the order picked up, less any that the game no longer has.
    pub fn items<'a>(&'a self, content: &'a Content, actor: &str) -> Vec<&'a String> {
        self.read(|| Fact::Order(actor.to_owned()));
        let held = self.state.actors[actor].inventory.iter();
        held.filter(|item| content.items.contains_key(*item)).collect()
    }

    pub fn give_item(&mut self, actor: &str, item: &str) {
        self.write(Fact::Has(actor.to_owned(), item.to_owned()));
        let inventory = &mut self.state.actor_mut(actor).inventory;
        if !inventory.iter().any(|held| held == item) {
            inventory.push(item.to_owned());
        }
    }

    pub fn take_item(&mut self, actor: &str, item: &str) {
        self.write(Fact::Has(actor.to_owned(), item.to_owned()));
        self.state.actor_mut(actor).inventory.retain(|held| held != item);
    }

    /// To the solver this sets every item. A save counts as touched only those that were held.
    pub fn take_all_items(&mut self, content: &Content, actor: &str) {
        for item in content.items.keys() {
            self.with_trace(|trace| trace.set(Fact::Has(actor.to_owned(), item.clone())));
        }
        for item in std::mem::take(&mut self.state.actor_mut(actor).inventory) {
            self.history.touch(Fact::Has(actor.to_owned(), item));
        }
        self.revision += 1;
    }

    pub fn is_timer_running(&self, name: &str) -> bool {
        self.read(|| Fact::Timer(name.to_owned()));
        self.state.timers.contains_key(name)
    }

    /// Starts a timer anew, or with none stops it.
    pub fn set_timer(&mut self, name: &str, ticks: Option<u32>) {
        self.write(Fact::Timer(name.to_owned()));
        self.state
            .queue
            .retain(|event| !matches!(event, Event::Timer { name: due } if due == name));
        match ticks {
            Some(ticks) => self.state.timers.insert(name.to_owned(), ticks.max(1)),
            None => self.state.timers.remove(name),
        };
    }

    /// Has a timer run out now. False if it is not running, or waits for a conversation.
    pub fn fire_timer(&mut self, name: &str) -> bool {
        let is_running = self.is_timer_running(name) && self.conversation().is_none();
        if is_running {
            self.set_timer(name, None);
            self.push_event(Event::Timer { name: name.to_owned() });
        }
        is_running
    }

    /// Runs the timers for one tick. One that is due runs out only when no other event waits, so
    /// to every handler a timer is either running or has been answered.
    pub fn count_down(&mut self) {
        if self.state.conversation.is_some() {
            return;
        }
        let mut due = None;
        for (name, ticks) in &mut self.state.timers {
            if *ticks > 1 {
                *ticks -= 1;
            } else if due.is_none() {
                due = Some(name.clone());
            }
        }
        if let Some(name) = due
            && self.state.queue.is_empty()
        {
            self.fire_timer(&name);
        }
    }
}
