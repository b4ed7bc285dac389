package org.jadios;

import java.util.List;

/**
 * A question about the elements of some variables of one shape, which is answered piece by piece, in bounded memory and on
 * all of the reader's threads. Blocks are skipped where their {@linkplain Block#isMinMaxExact exact min/max} make that sure.
 * Immutable: each refinement returns a new query.
 *
 * <p>A <em>match</em> is a step and an index that the selection holds, and at which the condition is true. Without a
 * condition that is every one, holes included. Local arrays are taken block by block.
 *
 * <pre>{@code
 * long hot = in.query().where("T > 500 and T <= 800").count();
 * }</pre>
 */
public interface Query {
    /** Returns this query with a condition that must hold too. Local. */
    Query where(Condition condition);

    /** Returns this query with a condition, as {@link Condition#parse} takes it, that must hold too. Local. */
    default Query where(String condition) {
        return where(Condition.parse(condition));
    }

    /**
     * Returns this query on another selection than {@link Selection#all}. If that names no steps, it stands for all that have
     * every variable, or for a stream's current step. The shape may change between steps. There is no fill value: see {@link
     * PieceCursor#isHole}. Local.
     */
    Query within(Selection selection);

    /** Returns the number of matches. Local. */
    long count();

    /** Returns a cursor over the matches, by step and then piece by piece. Local. */
    PieceCursor pieces();

    /** Returns the statistics of a {@linkplain DataType#isReal() real} or {@code char} variable over all matches. Local. */
    Statistics statistics(String variable);

    /**
     * Counts the values of a real variable at the matches, in bins with the given finite, rising edges. A bin includes its
     * lower edge, and the last also its upper one. Other values, NaN and holes are left out. Local.
     */
    long[] histogram(String variable, double... edges);

    /**
     * Divides the work into parts that other threads, processes or hosts can read with {@link AdiosIO#openPart}. Together
     * and in order they give the matches of {@link #pieces}. Each lies in one step, and has about the given number of bytes of
     * elements to read, or fewer. Reads only metadata. Local.
     */
    List<QueryPart> split(long bytesPerPart);
}
