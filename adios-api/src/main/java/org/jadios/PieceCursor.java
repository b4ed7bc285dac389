package org.jadios;

import java.util.OptionalInt;

/**
 * Moves through the matches of a {@link Query}, one piece at a time. A piece is a box of one step that has at least one match,
 * and a few megabytes of elements at most. Its matches are numbered from 0 in row-major order. Pieces follow the stored blocks
 * and chunks, so they are in the order of their indices only in one dimension. Used by one thread.
 *
 * <pre>{@code
 * try (PieceCursor piece = in.query("T").pieces()) {
 *     while (piece.next()) {
 *         double[] values = piece.get("T", DataType.FLOAT64);
 *     }
 * }
 * }</pre>
 */
public interface PieceCursor extends AutoCloseable {
    /** Moves to the next piece, or returns false if there is none. Local. */
    boolean next();

    /** Returns the piece's step. Local. */
    long step();

    /**
     * Returns the block, for a local array or a selection of one block. Indices then count from the block's first element.
     * Local.
     */
    OptionalInt block();

    /** Returns the box that holds the piece's matches. Without a condition and strides, all its elements match. Local. */
    Box box();

    /** Returns the number of matches in the piece. Local. */
    int size();

    /** Returns the index of a match along one dimension. Local. */
    long index(int match, int dimension);

    /** Returns whether no block of a variable covers the piece. Holes and written elements never share a piece. Local. */
    boolean isHole(String variable);

    /**
     * Returns in a new array the elements, at the matches, of a variable that {@link ReadEngine#query} was given. Holes are
     * zero. A variable with further dimensions gives all of those for each match. Local.
     */
    <A> A get(String variable, DataType<A, ?> type);

    /**
     * Copies the elements at matches {@code first} to {@code first + count - 1} to the start of an array, which may be longer,
     * and may be reused on return. Local.
     */
    <A> void get(String variable, int first, int count, A into);

    /** Frees the buffers, and closes the files that {@link AdiosIO#openPart} opened. Local. */
    @Override
    void close();
}
