package org.jadios.mpi;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jadios.AdiosException;

/**
 * Native memory for one non-blocking MPI operation: its request handle, the results of testing it, and the bytes that
 * it sends or receives. MPI uses this memory after the starting call has returned. It comes from {@code malloc}, so the
 * garbage collector never moves or frees it, and it does not count against the JVM's limits.
 *
 * <pre>
 * offset  size  field
 *      0     8  MPI_Request, or another handle that MPI returns
 *      8     4  the flag of MPI_Test
 *     16    48  MPI_Status
 *     64        bytes
 * </pre>
 */
final class RequestBuffer {
    static final int FLAG = 8;
    static final int STATUS = 16;

    private static final int BYTES = 64;

    final long address;
    final ByteBuffer header;
    final ByteBuffer bytes;

    /** The call that was last started with this buffer, and its peer, for error messages. */
    String operation = "";

    int peer;

    RequestBuffer(int capacity) {
        address = Native.malloc((long) BYTES + capacity);
        if (address == 0) {
            throw new AdiosException("There is no native memory left for MPI messages");
        }
        ByteBuffer whole = new Pointer(address).getByteBuffer(0, (long) BYTES + capacity);
        header = whole.slice(0, BYTES).order(ByteOrder.nativeOrder());
        bytes = whole.slice(BYTES, capacity).order(ByteOrder.LITTLE_ENDIAN);
    }

    long bytesAddress() {
        return address + BYTES;
    }

    void free() {
        Native.free(address);
    }
}
