package org.jadios.mpi;

import com.sun.jna.FunctionMapper;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.jadios.AdiosException;

/**
 * JNA bindings of the MPI library's C functions: {@code commRank} is {@code MPI_Comm_rank}.
 *
 * <p>Addresses and handles are all passed as {@code long}. An MPICH handle is a C {@code int}, but 64-bit Linux gives
 * every argument a whole register or stack slot, so one signature serves the binary interfaces of MPICH, of Open MPI and
 * of the MPI standard.
 */
final class MpiFunctions {
    private static final int MAX_ERROR_LENGTH = 1024;

    private MpiFunctions() {}

    /** Loads a library. Its symbols are global, which is JNA's default, and which Open MPI's plug-ins can need. */
    static NativeLibrary open(String library) {
        FunctionMapper names = (unused, method) -> {
            StringBuilder name = new StringBuilder("MPI_");
            for (char letter : method.getName().toCharArray()) {
                name.append(Character.isUpperCase(letter) ? "_" + Character.toLowerCase(letter) : letter);
            }
            name.setCharAt(4, Character.toUpperCase(name.charAt(4)));
            return name.toString().replace("Finalize_library", "Finalize");
        };
        return NativeLibrary.getInstance(library, Map.of(Library.OPTION_FUNCTION_MAPPER, names));
    }

    /** Binds the methods of this class to a library from {@link #open}, which must stay reachable. */
    static void bind(NativeLibrary library) {
        Native.register(MpiFunctions.class, library);
    }

    /** Returns the exception for a code other than 0, with MPI's own text. */
    static AdiosException failure(int code, String operation) {
        byte[] text = new byte[MAX_ERROR_LENGTH];
        int[] length = {0};
        errorString(code, text, length);
        String reason = new String(text, 0, length[0], StandardCharsets.UTF_8);
        return new AdiosException(operation + " failed: " + reason.strip().replace('\n', ' '));
    }

    static native int initThread(long argc, long argv, int required, int[] provided);

    static native int initialized(int[] flag);

    static native int queryThread(int[] provided);

    static native int finalizeLibrary();

    static native int finalized(int[] flag);

    static native int abort(long comm, int code);

    static native int errorString(int code, byte[] text, int[] length);

    static native int commRank(long comm, int[] rank);

    static native int commSize(long comm, int[] size);

    static native int commDup(long comm, long newComm);

    static native int commSplitType(long comm, int type, int key, long info, long newComm);

    static native int commSetErrhandler(long comm, long handler);

    static native int commFree(long commAddress);

    static native int allreduce(long[] mine, long[] result, int count, long type, long operation, long comm);

    static native int ibarrier(long comm, long request);

    static native int isend(long bytes, int count, long type, int destination, int tag, long comm, long request);

    static native int issend(long bytes, int count, long type, int destination, int tag, long comm, long request);

    static native int irecv(long bytes, int count, long type, int source, int tag, long comm, long request);

    static native int iprobe(int source, int tag, long comm, long flag, long status);

    static native int test(long request, long flag, long status);

    static native int cancel(long request);
}
