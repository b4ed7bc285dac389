/**
 * Self-describing parallel I/O. Start at {@link org.jadios.Adios}.
 *
 * <p>A <em>rank</em> is one member of a {@link org.jadios.Communicator}. A <em>collective</em> call must be made by
 * every rank, in the same order, and ends with the same outcome on all of them. Every other call is <em>local</em>. A
 * call that is not marked as collective is local.
 *
 * <p>Arrays are flat and row-major: the last dimension varies fastest. Unless its description says otherwise, a call
 * is done with the arrays that it was given when it returns, and an array that it returns belongs to the caller.
 *
 * <p>The interfaces here are implemented by jadios alone and may gain methods, except those marked as functional.
 * Enums and {@link org.jadios.DataType} may gain constants, so give a switch over them a default.
 */
@NullMarked
package org.jadios;

import org.jspecify.annotations.NullMarked;
