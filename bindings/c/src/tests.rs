use std::ffi::CStr;
use std::path::Path;

use crate::status::{ReflexaStatus, guarded, reflexa_message};

#[test]
fn the_header_is_what_the_source_gives() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let made =
        cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs")).generate().unwrap();
    let has_changed = made.write_to_file(folder.join("include/reflexa.h"));
    assert!(!has_changed, "include/reflexa.h was out of date, and has been written anew");
}

#[test]
fn a_panic_becomes_a_status_and_a_message() {
    assert_eq!(guarded(|| panic!("out of {}", "luck")), ReflexaStatus::Panic);
    assert_eq!(unsafe { CStr::from_ptr(reflexa_message()) }, c"a fault in Reflexa: out of luck");
}

#[test]
fn a_units_resources_are_found_however_a_master_writes_their_place() {
    for (uri, folder) in [
        ("file:///a%20b/r", "/a b/r"),
        ("file:/a/r", "/a/r"),
        ("file://localhost/a/r", "/a/r"),
        ("file:///C:/a/r", "C:/a/r"),
        ("file://C:/a/r", "C:/a/r"),
    ] {
        assert_eq!(crate::fmi::folder_of(uri).unwrap(), Path::new(folder));
    }
}
