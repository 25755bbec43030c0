// The stages that shade are compiled twice. For scenes of plain colours and no layers they need fewer registers.

#variants general plain

#if plain
const IS_PLAIN = true;
#else
const IS_PLAIN = false;
#end
