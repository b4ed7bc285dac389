package org.jadios.mpi;

import com.sun.jna.Function;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import java.util.List;
import java.util.Map;

/**
 * Protects the JVM's signal handlers from MPI. The JVM handles SIGSEGV as part of its normal work, and UCX and PSM,
 * which MPI libraries load, install handlers that would end the process at the next one. Environment variables tell
 * those two not to. Since other libraries may do the same, the handlers are also saved and restored.
 */
final class SignalHandlers {
    /** HUP, INT, QUIT, ILL, ABRT, BUS, FPE, SEGV, USR2, PIPE, TERM and XFSZ on Linux. */
    private static final List<Integer> SIGNALS = List.of(1, 2, 3, 4, 6, 7, 8, 11, 12, 13, 15, 25);

    /** More than any {@code struct sigaction} takes. */
    private static final int ACTION_BYTES = 256;

    private static final Map<String, String> NO_HANDLER_SETTINGS =
            Map.of("UCX_ERROR_SIGNALS", "", "UCX_DEBUG_SIGNO", "0", "IPATH_NO_BACKTRACE", "1", "HFI_NO_BACKTRACE", "1");

    private final Function sigaction;
    private final byte[][] saved = new byte[SIGNALS.size()][ACTION_BYTES];

    /** Saves the handlers, before MPI is loaded. */
    SignalHandlers() {
        NativeLibrary libc = NativeLibrary.getInstance(Platform.C_LIBRARY_NAME);
        NO_HANDLER_SETTINGS.forEach(
                (name, value) -> libc.getFunction("setenv").invokeInt(new Object[] {name, value, 0}));
        sigaction = libc.getFunction("sigaction");
        for (int i = 0; i < saved.length; i++) {
            sigaction.invokeInt(new Object[] {SIGNALS.get(i), null, saved[i]});
        }
    }

    void restore() {
        for (int i = 0; i < saved.length; i++) {
            sigaction.invokeInt(new Object[] {SIGNALS.get(i), saved[i], null});
        }
    }
}
