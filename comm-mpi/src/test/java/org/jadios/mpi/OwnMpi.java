package org.jadios.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;

/** The MPI calls of a program that has a binding of its own. */
final class OwnMpi {
    static final int THREAD_SERIALIZED = 2;
    static final int THREAD_MULTIPLE = 3;

    private static final int SIGKILL = 9;

    private final NativeLibrary library;
    private final boolean openMpi;

    OwnMpi(String mpi) {
        openMpi = mpi.equals("openmpi");
        library = NativeLibrary.getInstance(libraryOf(mpi));
    }

    /** Returns the name of Debian's library. */
    static String libraryOf(String mpi) {
        return mpi.equals("openmpi") ? "libmpi.so.40" : "libmpich.so.12";
    }

    static void killThisProcess() {
        NativeLibrary.getInstance("c").getFunction("raise").invokeInt(new Object[] {SIGKILL});
    }

    long world() {
        return openMpi ? Pointer.nativeValue(library.getGlobalVariableAddress("ompi_mpi_comm_world")) : 0x44000000;
    }

    /** Initialises MPI, and returns this process's rank. */
    int initialise(int threadLevel) {
        int[] answer = {0};
        call("MPI_Init_thread", null, null, threadLevel, answer);
        call("MPI_Comm_rank", world(), answer);
        return answer[0];
    }

    long split(int color, int key) {
        long[] handle = {0};
        call("MPI_Comm_split", world(), color, key, handle);
        return handle[0];
    }

    void barrier() {
        call("MPI_Barrier", world());
    }

    void finish() {
        call("MPI_Finalize");
    }

    private void call(String function, Object... arguments) {
        assertThat(library.getFunction(function).invokeInt(arguments))
                .as(function)
                .isZero();
    }
}
