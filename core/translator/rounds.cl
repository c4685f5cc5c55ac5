#line 2 "/kiln/toolkit/rounds.cl"
uint _kiln_own_number(void)
{
    return ((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0)) % 1024;
}

// What a thread takes from its warp at an exchange: the offer of the lane `source`, or for 32 the ballot of the lanes
// that stand at its own `place`. The second number says whether a lane of the mask waits at another exchange.
uint2 _kiln_take(local const uint *kiln_offers, local const ushort *kiln_places, uint place, uint source, uint mask)
{
    const uint first = _kiln_own_number() & ~31u;
    const uint count = min(32u, (uint)(get_local_size(0) * get_local_size(1) * get_local_size(2)) - first);
    uint2 taken = 0;
    for (uint lane = source % 32; lane < min(source + 1, count); lane++) {
        const uint other = kiln_places[first + lane];
        taken.x |= source < 32 ? kiln_offers[first + lane] : other == place ? kiln_offers[first + lane] << lane : 0;
        taken.y |= other != 0 && other != place && (mask >> lane & 1);
    }
    return taken;
}
