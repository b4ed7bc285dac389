package org.jadios.core.read;

import java.nio.ByteBuffer;
import java.util.List;
import org.jadios.Box;
import org.jadios.Selection;
import org.jadios.core.engine.ElementHeap;
import org.jadios.core.engine.StoredType;

/** One step of an array whose elements are read as their stored bytes, for a {@link DecodedArray} to decode. */
interface EncodedElements {
    /** The block number that stands for the whole array. */
    int WHOLE = -1;

    /** Returns what an element holds. */
    StoredType type();

    /** Returns what the elements refer to. */
    ElementHeap heap();

    /** Like {@link org.jadios.ReadEngine#shape}. */
    long[] shape();

    /** Returns the joined dimension of a joined array, and otherwise -1. */
    int joinedDimension();

    /** Returns the box of each block. */
    List<Box> blocks();

    /** Returns the rank that put each block. */
    int[] writers();

    /** Like {@link org.jadios.ReadEngine#resolve}, for a selection without a box. */
    Box resolve(Selection selection);

    /** Returns the elements that one block, or the {@link #WHOLE} array, has in a box of the array no larger than a piece. */
    ByteBuffer read(int block, Box box, boolean failOnHoles);
}
