//! The report for a designer: one page of HTML that needs no other file.

use std::path::Path;

use super::markup::escape;
use super::steps::{self, Step};
use super::{Finding, SolveReport};
use crate::content::problem::Problem;
use crate::platform::files;
use crate::story::registry::Source;

/// Of one handler.
const MOST_LINES: usize = 24;

pub fn html(folder: &Path, report: &SolveReport) -> String {
    let (verdict, meaning) = report.verdict.words();
    let mut sections = Vec::new();
    let remarks = report
        .limit
        .iter()
        .chain(&report.notes)
        .cloned()
        .chain(report.leaves_out.iter().map(|caveat| format!("left out: {caveat}")));
    let remarks: String = remarks.map(|remark| format!("<li>{}</li>", escape(&remark))).collect();

    for (id, title, findings) in [
        ("dead-ends", "Dead ends", &report.dead_ends),
        ("exceptions", "Exceptions", &report.exceptions),
    ] {
        if !findings.is_empty() {
            let body = findings.iter().map(|found| finding(folder, found)).collect();
            sections.push((id, format!("{title} ({})", findings.len()), body));
        }
    }
    if let Some(chart) = &report.chart {
        sections.push(("chart", "Which puzzle needs which".into(), chart_section(chart)));
        sections.push(("open", "What is open".into(), openness(&report.steps)));
        sections.push(("walkthrough", "Walkthrough".into(), walkthrough(report)));
    }
    if !report.unreachable.is_empty() {
        let title = format!("Nobody can reach ({})", report.unreachable.len());
        sections.push(("unreachable", title, unreachable(&report.unreachable)));
    }

    let links: String =
        sections.iter().map(|(id, title, _)| format!("<a href=\"#{id}\">{title}</a>")).collect();
    let sections: String = sections
        .iter()
        .map(|(id, title, body)| {
            format!("<section id=\"{id}\"><h2>{title}</h2>\n{body}</section>\n")
        })
        .collect();
    format!(
        include_str!("page.html"),
        title = escape(&report.title),
        style = include_str!("page.css"),
        script = include_str!("page.js"),
        verdict = verdict,
        label = verdict.replace('_', " "),
        meaning = meaning,
        remarks = remarks,
        links = links,
        sections = sections,
    )
}

fn place(file: &str, line: Option<u32>) -> String {
    format!(
        "<code>{}{}</code>",
        escape(file),
        line.map(|line| format!(":{line}")).unwrap_or_default()
    )
}

fn playtest(title: &str, text: &str) -> String {
    let lines = text.lines().filter(|line| !line.starts_with('#') && !line.starts_with("restore "));
    let lines: Vec<_> = lines.map(escape).collect();
    format!("<details><summary>{title}</summary><pre>{}</pre></details>\n", lines.join("\n"))
}

fn finding(
    folder: &Path,
    Finding { action, problem, playtest: route, handler, needed_by }: &Finding,
) -> String {
    let mut html =
        format!("<article><h3>{}</h3><p>{}</p>\n", escape(action), escape(&problem.message));
    let raised_at = problem.line.map(|line| Source { file: problem.file.clone(), line });
    let mut shown = handler
        .as_ref()
        .map(|source| listing(folder, source, raised_at.as_ref()))
        .unwrap_or_default();
    if let Some(source) = raised_at.as_ref().filter(|_| !shown.contains("<mark>")) {
        shown += &listing(folder, source, Some(source));
    }
    html += &shown;
    if !needed_by.is_empty() {
        html += "<p>The walkthrough depends on what that changes here:</p>\n";
        html.extend(needed_by.iter().map(|source| listing(folder, source, None)));
    }
    html + &playtest("The way there", route) + "</article>\n"
}

/// The lines of a script from one to the end of its block.
fn listing(folder: &Path, start: &Source, marked: Option<&Source>) -> String {
    let text = files::text(&folder.join(&start.file)).unwrap_or_default();
    let depth = |line: &str| line.len() - line.trim_start().len();
    let (mut rows, mut own_depth, mut is_in_body) = (Vec::new(), None, false);
    let mut ends_at = 0;
    for (number, line) in
        (1..).zip(text.lines()).skip_while(|(number, _)| *number < start.line).take(MOST_LINES)
    {
        let own_depth = *own_depth.get_or_insert(depth(line));
        if !line.trim().is_empty() {
            if depth(line) < own_depth || (is_in_body && depth(line) == own_depth) {
                break;
            }
            (is_in_body, ends_at) = (depth(line) > own_depth, rows.len() + 1);
        }
        let code = escape(&line.replace('\t', "    "));
        let is_marked =
            marked.is_some_and(|marked| (&marked.file, marked.line) == (&start.file, number));
        rows.push(format!(
            "<i>{number:4}</i>  {}",
            if is_marked { format!("<mark>{code}</mark>") } else { code }
        ));
    }
    format!(
        "<figure><figcaption>{}</figcaption><pre>{}</pre></figure>\n",
        place(&start.file, Some(start.line)),
        rows[..ends_at].join("\n")
    )
}

fn chart_section(svg: &str) -> String {
    format!(
        "<p class=\"tools\"><input id=\"search\" type=\"search\" placeholder=\"Find a puzzle or a scene\" aria-label=\"Find a puzzle or a scene\">\
         <output id=\"found\"></output><button id=\"zoom-out\" aria-label=\"Zoom out\">−</button><button id=\"zoom-in\" aria-label=\"Zoom in\">+</button>\
         <button id=\"fit\">Show all</button></p>\n<div id=\"view\" tabindex=\"0\">{svg}</div>\n\
         <p class=\"aside\">Drag to pan, and hold Ctrl to zoom with the wheel. Enter goes to the next match.</p>\n"
    )
}

fn openness(steps: &[Step]) -> String {
    let counts = steps::openness(steps);
    let most = counts.iter().copied().max().unwrap_or(1);
    let bar = |(number, (step, &count)): (usize, (&Step, &usize))| {
        let (class, height) = (if count == 1 { "bar alone" } else { "bar" }, 100 * count / most);
        format!(
            "<a class=\"{class}\" href=\"#step-{number}\" style=\"height:{height}%\"><span>{number}. {}: {count} open</span></a>",
            escape(&step.text)
        )
    };
    let bars: String = (1..).zip(steps.iter().zip(&counts)).map(bar).collect();
    format!(
        "<p>Each bar is a step of the walkthrough, as high as the number of its steps that the player could do then (at most {most}). \
         An <b class=\"alone\">orange</b> one is a bottleneck: a player who is stuck there has nothing else to work on.</p>\n<div id=\"bars\">{bars}</div>\n"
    )
}

fn walkthrough(report: &SolveReport) -> String {
    let row = |(number, (step, open)): (usize, (&Step, usize))| {
        let needs: Vec<_> = step
            .needs
            .iter()
            .map(|need| format!("<a href=\"#step-{0}\">{0}</a>", need + 1))
            .collect();
        format!(
            "<tr id=\"step-{number}\"><td><a href=\"#chart\" data-card=\"card-{number}\">{number}</a></td><td>{}</td><td>{}</td><td>{}</td><td{}>{open}</td><td>{}</td></tr>\n",
            escape(&step.scene),
            escape(&step.text),
            needs.join(", "),
            if open == 1 { " class=\"alone\"" } else { "" },
            step.source
                .as_ref()
                .map(|source| place(&source.file, Some(source.line)))
                .unwrap_or_default(),
        )
    };
    let rows: String =
        (1..).zip(report.steps.iter().zip(steps::openness(&report.steps))).map(row).collect();
    let clicks = report
        .walkthrough
        .as_ref()
        .map(|text| playtest("Every click, as a playtest", text))
        .unwrap_or_default();
    format!(
        "<table><tr><th>Step</th><th>Scene</th><th>Do</th><th>Needs</th><th>Open</th><th>Handler</th></tr>\n{rows}</table>\n{clicks}"
    )
}

fn unreachable(problems: &[Problem]) -> String {
    let row = |problem: &Problem| {
        format!(
            "<tr><td>{}</td><td>{}</td></tr>\n",
            place(&problem.file, problem.line),
            escape(&problem.message)
        )
    };
    format!("<table>{}</table>\n", problems.iter().map(row).collect::<String>())
}
