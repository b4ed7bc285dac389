package org.jadios.bp.bp5.read;

import org.jadios.bp.bp5.layout.MetaArrayLayout;
import org.jadios.bp.bp5.layout.PageChecksums;
import org.jadios.core.engine.StoredVariable;

/**
 * Where a block is stored, as it travels in {@link StoredVariable.Units#addresses}.
 *
 * @param position in the subfile, or {@link MetaArrayLayout#NO_DATA}
 * @param payload the bytes that an operator made of the block, or {@link #PLAIN}
 * @param key that of the block's {@link PageChecksums}
 */
record BlockAddress(long subfile, long position, long payload, long key) {
    static final int WORDS = 4;
    static final long PLAIN = -1;

    static BlockAddress load(long[] words, long block) {
        int at = (int) block * WORDS;
        return new BlockAddress(words[at], words[at + 1], words[at + 2], words[at + 3]);
    }

    void store(long[] words, int block) {
        int at = block * WORDS;
        words[at] = subfile;
        words[at + 1] = position;
        words[at + 2] = payload;
        words[at + 3] = key;
    }
}
