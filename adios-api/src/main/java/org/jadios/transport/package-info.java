/**
 * Internal: what lies under the communicator. Not covered by the compatibility promise.
 *
 * <p>A {@link org.jadios.transport.Transport} carries messages between the ranks of a run, in order and without
 * waiting. All else is built here, once for threads and MPI: communicators are numbered mailboxes, collectives are trees
 * of messages, and there is one loop in which a rank waits, so every wait notices every failure.
 */
@NullMarked
package org.jadios.transport;

import org.jspecify.annotations.NullMarked;
