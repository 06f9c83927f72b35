//! Writes the engine's JavaScript bindings: `footlight-bindgen FILE.wasm FOLDER`. wasm-bindgen's
//! own command would also build a web server and a TLS stack.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args_os().collect();
    let [_, wasm, folder] = &arguments[..] else { return Err("give a file and a folder".into()) };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    Ok(bindgen
        .input_path(wasm)
        .out_name("engine")
        .remove_name_section(true)
        .omit_default_module_path(false)
        .web(true)?
        .generate(folder)?)
}
