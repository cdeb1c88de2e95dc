package dev.tidemark.load.mirror;

import dev.tidemark.load.OneBatchContract;

class MirrorContractTest extends OneBatchContract {
    @Override
    protected String load() {
        return "kind: mirror\nsource: erp\ntable: item\ntarget: dw.item";
    }
}
