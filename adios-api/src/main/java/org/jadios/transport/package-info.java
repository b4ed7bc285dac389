/**
 * Internal: the implementation of the communicator. Not covered by the compatibility promise.
 *
 * <p>A {@link org.jadios.transport.Transport} carries messages between the ranks of a run, in order and without
 * blocking. Everything else is built on it here, once for both threads and MPI. Each communicator is a numbered
 * mailbox, collective calls send messages along a tree, and all waiting happens in one loop, so every wait notices
 * every failure.
 */
@NullMarked
package org.jadios.transport;

import org.jspecify.annotations.NullMarked;
