druse_layer(display DEPENDS scene filter)
# Its loops are worth vectorising, which -O2 alone does not do.
set_source_files_properties(mip_levels.cc PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3>)
