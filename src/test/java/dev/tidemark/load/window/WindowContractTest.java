package dev.tidemark.load.window;

import dev.tidemark.load.KindContract;

class WindowContractTest extends KindContract {
    @Override
    protected String load() {
        return "kind: window\nsource: erp\ntable: item\ntarget: dw.item\ntime: stamp\nbatch_size: 2";
    }
}
