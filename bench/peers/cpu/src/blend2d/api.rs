//! The part of Blend2D's C API that the driver calls: https://blend2d.com/doc/
//!
//! The library is opened at run time, so that the other engines work without it.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::sync::LazyLock;

use anyhow::{Result, anyhow};

/// An image, context, path, gradient or pattern. The driver never frees one.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Object([u64; 2]);

#[repr(C)]
pub struct GradientStop {
    pub offset: f64,
    pub argb64: u64,
}

pub const FORMAT_PRGB32: u32 = 1;
pub const ACCESS_READ_WRITE: u32 = 3;
pub const TRANSFORM_ASSIGN: u32 = 1;
pub const STYLE_TRANSFORM_NONE: u32 = 2;
pub const GRADIENT_LINEAR: u32 = 0;
pub const GRADIENT_RADIAL: u32 = 1;
pub const EXTEND_PAD: u32 = 0;
pub const EXTEND_REPEAT: u32 = 1;
pub const EXTEND_REFLECT: u32 = 2;
pub const CAP_BUTT: u32 = 0;
pub const CAP_SQUARE: u32 = 1;
pub const CAP_ROUND: u32 = 2;
pub const JOIN_MITER_BEVEL: u32 = 1;
pub const JOIN_BEVEL: u32 = 3;
pub const JOIN_ROUND: u32 = 4;
pub const COMP_SRC_OVER: u32 = 0;
pub const COMP_DST_IN: u32 = 7;
pub const INFO_BUILD: u32 = 0;

unsafe extern "C" {
    fn dlopen(file: *const c_char, flags: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
    fn dlerror() -> *const c_char;
}

/// Of `dlopen` or `dlsym`.
fn checked(address: *mut c_void) -> Result<*mut c_void, String> {
    if address.is_null() {
        Err(unsafe { CStr::from_ptr(dlerror()) }.to_string_lossy().into())
    } else {
        Ok(address)
    }
}

macro_rules! functions {
    ($($name:ident($($parameter:ty),*);)*) => {
        pub struct Api {
            $(pub $name: unsafe extern "C" fn($($parameter),*) -> u32,)*
        }

        fn open() -> Result<Api, String> {
            const RTLD_NOW: c_int = 2;
            let library = checked(unsafe { dlopen(c"libblend2d.so".as_ptr(), RTLD_NOW) })?;
            let find = |name: &str| checked(unsafe { dlsym(library, name.as_ptr().cast()) });
            Ok(Api {$(
                $name: unsafe {
                    std::mem::transmute::<*mut c_void, unsafe extern "C" fn($($parameter),*) -> u32>(
                        find(concat!("bl_", stringify!($name), "\0"))?,
                    )
                },
            )*})
        }
    };
}

functions! {
    runtime_query_info(u32, &mut [u32; 32]);
    image_init_as_from_data(&mut Object, c_int, c_int, u32, *mut u32, isize, u32, *const c_void, *const c_void);
    pattern_init_as(&mut Object, &Object, Option<&[c_int; 4]>, u32, Option<&[f64; 6]>);
    gradient_init_as(&mut Object, u32, &[f64; 6], u32, *const GradientStop, usize, &[f64; 6]);
    path_init(&mut Object);
    path_move_to(&mut Object, f64, f64);
    path_line_to(&mut Object, f64, f64);
    path_quad_to(&mut Object, f64, f64, f64, f64);
    path_cubic_to(&mut Object, f64, f64, f64, f64, f64, f64);
    path_close(&mut Object);
    context_init_as(&mut Object, &mut Object, *const c_void);
    context_apply_transform_op(&mut Object, u32, &[f64; 6]);
    context_restore_clipping(&mut Object);
    context_clip_to_rect_i(&mut Object, &[c_int; 4]);
    context_clear_all(&mut Object);
    context_set_comp_op(&mut Object, u32);
    context_set_global_alpha(&mut Object, f64);
    context_set_fill_rule(&mut Object, u32);
    context_set_fill_style_with_mode(&mut Object, &Object, u32);
    context_set_stroke_width(&mut Object, f64);
    context_set_stroke_miter_limit(&mut Object, f64);
    context_set_stroke_caps(&mut Object, u32);
    context_set_stroke_join(&mut Object, u32);
    context_fill_path_d(&mut Object, &[f64; 2], &Object);
    context_fill_path_d_rgba32(&mut Object, &[f64; 2], &Object, u32);
    context_fill_path_d_ext(&mut Object, &[f64; 2], &Object, &Object);
    context_stroke_path_d_rgba32(&mut Object, &[f64; 2], &Object, u32);
    context_stroke_path_d_ext(&mut Object, &[f64; 2], &Object, &Object);
    context_blit_image_i(&mut Object, &[c_int; 2], &Object, &[c_int; 4]);
}

pub fn api() -> Result<&'static Api> {
    static API: LazyLock<Result<Api, String>> = LazyLock::new(open);
    API.as_ref().map_err(|message| anyhow!("{message}"))
}
