//! What Linux says of this process. Elsewhere there are no answers.

/// A line of `/proc/self/status`, such as `VmRSS` for the memory held and `VmHWM` for the most that
/// has been.
pub fn mebibytes(key: &str) -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split_once(key)?.1.split_whitespace().nth(1)?.parse::<f64>().ok()? / 1024.0)
}

/// Seconds since it began, good to 10 ms.
pub fn age() -> Option<f64> {
    let number = |text: &str, index| text.split_whitespace().nth(index)?.parse::<f64>().ok();
    let [uptime, stat] =
        ["/proc/uptime", "/proc/self/stat"].map(|file| std::fs::read_to_string(file).ok());
    Some(number(&uptime?, 0)? - number(stat?.rsplit_once(')')?.1, 19)? / 100.0)
}
