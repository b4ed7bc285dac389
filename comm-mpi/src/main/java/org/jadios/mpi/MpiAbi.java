package org.jadios.mpi;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.IntByReference;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The handles and constants of one of MPI's three binary interfaces (MPICH's, Open MPI's and the standard one), as its
 * {@code mpi.h} defines them.
 *
 * @param handleBytes the width of a handle that MPI stores through a pointer
 * @param sourceOffset where {@code MPI_SOURCE} lies in an {@code MPI_Status}
 * @param receivesFromAnySource whether a receive from {@code MPI_ANY_SOURCE} is used, rather than a probe for the
 *     sender. MPICH 5.0.1 over UCX loses messages between nodes that are received in that way. Open MPI does not, and
 *     its probe would check a queue per rank at every poll.
 */
record MpiAbi(
        int handleBytes,
        long world,
        long byteType,
        long int64Type,
        long sum,
        long min,
        long errorsReturn,
        long infoNull,
        int commTypeShared,
        int threadSerialized,
        int threadMultiple,
        int anySource,
        int sourceOffset,
        boolean receivesFromAnySource) {
    static final MpiAbi MPICH = new MpiAbi(
            4,
            0x44000000,
            0x4c00010d,
            0x4c00083a,
            0x58000003,
            0x58000002,
            0x54000001,
            0x1c000000,
            1,
            2,
            3,
            -2,
            8,
            false);

    static final MpiAbi STANDARD =
            new MpiAbi(8, 0x101, 0x247, 0x258, 0x21, 0x22, 0x143, 0x130, 221, 2048, 4096, -1, 0, false);
    private static final Pattern MPICH_FAMILY = Pattern.compile("MPICH|MVAPICH|Intel|ParaStation");
    private static final int MAX_VERSION_LENGTH = 8192;

    /** Identifies a library's interface, using only calls that are allowed before {@code MPI_Init}. */
    static Optional<MpiAbi> of(NativeLibrary library) {
        if (exports(library, "MPI_Abi_get_version")) {
            IntByReference major = new IntByReference();
            library.getFunction("MPI_Abi_get_version").invokeInt(new Object[] {major, new IntByReference()});
            // MPICH 5 has this call in its own interface too, where it gives -1.
            if (major.getValue() > 0) {
                return Optional.of(STANDARD);
            }
        }
        if (exports(library, "ompi_mpi_comm_world")) {
            return Optional.of(new MpiAbi(
                    8,
                    address(library, "ompi_mpi_comm_world"),
                    address(library, "ompi_mpi_byte"),
                    address(library, "ompi_mpi_int64_t"),
                    address(library, "ompi_mpi_op_sum"),
                    address(library, "ompi_mpi_op_min"),
                    address(library, "ompi_mpi_errors_return"),
                    address(library, "ompi_mpi_info_null"),
                    0,
                    2,
                    3,
                    -1,
                    0,
                    true));
        }
        if (!exports(library, "MPI_Get_library_version")) {
            return Optional.empty();
        }
        byte[] version = new byte[MAX_VERSION_LENGTH];
        library.getFunction("MPI_Get_library_version").invokeInt(new Object[] {version, new IntByReference()});
        return MPICH_FAMILY.matcher(new String(version, StandardCharsets.UTF_8)).find()
                ? Optional.of(MPICH)
                : Optional.empty();
    }

    private static boolean exports(NativeLibrary library, String symbol) {
        try {
            return address(library, symbol) != 0;
        } catch (UnsatisfiedLinkError e) {
            return false;
        }
    }

    private static long address(NativeLibrary library, String symbol) {
        return Pointer.nativeValue(library.getGlobalVariableAddress(symbol));
    }

    /** Returns the handle that MPI stored at the start of the buffer. */
    long handle(ByteBuffer stored) {
        return handleBytes == Integer.BYTES ? stored.getInt(0) : stored.getLong(0);
    }
}
