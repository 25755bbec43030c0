// The stages that shade are compiled for several kinds of scene, since each feature takes registers. `plain` has plain
// colours and no layers, and `general` has all but seamless draws.

#variants general plain seamless

#if plain
const IS_PLAIN = true;
#else
const IS_PLAIN = false;
#end

#if seamless
const HAS_SHEETS = true;
#else
const HAS_SHEETS = false;
#end
