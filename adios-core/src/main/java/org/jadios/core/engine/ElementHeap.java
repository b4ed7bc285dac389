package org.jadios.core.engine;

import java.nio.ByteBuffer;

/**
 * Finds what stored elements refer to elsewhere in their file: the bytes of strings and sequences of variable length, and the
 * targets of references. An engine provides it to {@link StoredType}. Thread-safe.
 */
public interface ElementHeap {
    /** For a format whose elements refer to nothing. */
    ElementHeap NONE = new ElementHeap() {
        @Override
        public ByteBuffer items(ByteBuffer element, int itemSize) {
            throw new IllegalStateException("this format has no elements of variable length");
        }

        @Override
        public String target(StoredType.Form form, ByteBuffer element) {
            throw new IllegalStateException("this format has no references");
        }
    };

    /** Returns the bytes of a string, or the items of a sequence. The element is little-endian, and starts with their number. */
    ByteBuffer items(ByteBuffer element, int itemSize);

    /** Returns the path that a little-endian reference leads to, or an empty string for a null reference. */
    String target(StoredType.Form form, ByteBuffer element);
}
