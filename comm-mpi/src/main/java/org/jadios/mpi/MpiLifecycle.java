package org.jadios.mpi;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jadios.AdiosException;
import org.jadios.RankTask;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jspecify.annotations.Nullable;

/** Finds, loads, initialises and finalises the process's one MPI library. */
final class MpiLifecycle {
    static final String LIBRARY_VARIABLE = "JADIOS_MPI_LIBRARY";

    private static final String LIBRARY_PROPERTY = "jadios.mpi.library";

    private static @Nullable Loaded loaded;

    private record Loaded(String name, NativeLibrary library, MpiAbi abi) {}

    private MpiLifecycle() {}

    static void runJob(MpiLauncher launcher, RankTask body) {
        SignalHandlers signals = saveSignals();
        Loaded mpi;
        try {
            mpi = load(MpiLibraryFinder.candidates(launcher.libraries(), System.getenv()), launcher::startupError);
        } catch (RuntimeException e) {
            exitIfUncaught();
            Runtime.getRuntime().addShutdownHook(new Thread(MpiLifecycle::endJobUnlessLoaded, "jadios-mpi-exit"));
            throw e;
        } finally {
            signals.restore();
        }
        MpiAbi abi = mpi.abi();
        String library = mpi.name();
        if (launcher.name().equals(MpiLauncher.OPEN_MPI) && abi.equals(MpiAbi.MPICH)) {
            throw launcher.startupError(library + " is an MPICH library");
        }
        requireNotFinalized();
        boolean ours = query(MpiFunctions::initialized) == 0;
        if (ours) {
            int code = MpiFunctions.initThread(0, 0, abi.threadMultiple(), new int[1]);
            signals.restore();
            if (code != 0) {
                throw launcher.startupError("MPI_Init_thread of " + library + " failed with code " + code);
            }
        }
        try {
            int rank = query(answer -> MpiFunctions.commRank(abi.world(), answer));
            int size = query(answer -> MpiFunctions.commSize(abi.world(), answer));
            if (!launcher.agreesWith(rank, size)) {
                throw launcher.startupError(library + " sees it as rank " + rank + " of " + size);
            }
            if (ours) {
                requireSerializedCalls(abi, library);
            } else {
                requireConcurrentCalls(abi);
            }
            MpiRankRunner runner = new MpiRankRunner(abi, abi.world());
            signals.restore();
            runner.run(body);
        } catch (RuntimeException | Error e) {
            if (ours) {
                exitIfUncaught();
            }
            throw e;
        } finally {
            if (ours) {
                MpiFunctions.finalizeLibrary();
                signals.restore();
            }
        }
    }

    /**
     * MPICH's launcher overlooks the exit of a process that never contacted it, and the ranks that do have a library
     * would wait in {@code MPI_Init} for ever. So this sends the abort request of its protocol, PMI-1.
     */
    private static synchronized void endJobUnlessLoaded() {
        String descriptor = System.getenv("PMI_FD");
        if (loaded == null && descriptor != null && descriptor.matches("[0-9]{1,9}")) {
            LockSupport.parkNanos(MpiRankRunner.OUTPUT_FLUSH_DELAY);
            byte[] request = "cmd=abort exitcode=1\n".getBytes(StandardCharsets.US_ASCII);
            NativeLibrary.getInstance(Platform.C_LIBRARY_NAME)
                    .getFunction("send")
                    .invokeLong(new Object[] {Integer.valueOf(descriptor), request, (long) request.length, 0});
        }
    }

    static void runOn(long communicator, RankTask body) {
        MpiAbi abi = load(
                        List.of(),
                        reason -> new UsageException(
                                "Mpi.runOn needs the program's own MPI, but " + reason + ". Use Mpi.run to start one"))
                .abi();
        requireNotFinalized();
        if (query(MpiFunctions::initialized) == 0) {
            throw new UsageException("Mpi.runOn needs a program that has initialised MPI. Mpi.run does that itself");
        }
        requireConcurrentCalls(abi);
        new MpiRankRunner(abi, communicator).run(body);
    }

    private static SignalHandlers saveSignals() {
        try {
            if (!Platform.isLinux() || Native.POINTER_SIZE != Long.BYTES) {
                throw new UnsupportedException("jadios runs under MPI on 64-bit Linux only. ThreadRanks runs anywhere");
            }
            return new SignalHandlers();
        } catch (LinkageError e) {
            throw new UnsupportedException(
                    "JNA, through which MPI is called, cannot be loaded: " + e
                            + ". It must be on the class path, with a"
                            + " folder that allows programs (-Djna.tmpdir) and --enable-native-access=ALL-UNNAMED",
                    e);
        }
    }

    /** Binds the library that the user names, or else one that the process has loaded, or else the first that loads. */
    private static synchronized Loaded load(List<String> candidates, Function<String, AdiosException> startupError) {
        if (loaded != null) {
            return loaded;
        }
        List<String> names = Optional.ofNullable(System.getProperty(LIBRARY_PROPERTY, System.getenv(LIBRARY_VARIABLE)))
                .filter(name -> !name.isBlank())
                .or(MpiLifecycle::alreadyMapped)
                .map(List::of)
                .orElse(candidates);
        Map<String, List<String>> namesByProblem = new LinkedHashMap<>();
        for (String name : names) {
            try {
                NativeLibrary library = MpiFunctions.open(name);
                MpiAbi abi = MpiAbi.of(library)
                        .orElseThrow(() -> startupError.apply(name + " is no MPI library of a known kind"));
                MpiFunctions.bind(library);
                loaded = new Loaded(name, library, abi);
                return loaded;
            } catch (UnsatisfiedLinkError e) {
                // JNA's first line only repeats the name. The loader's reason follows.
                List<String> lines = String.valueOf(e.getMessage()).lines().toList();
                String problem = lines.get(Math.min(1, lines.size() - 1)).replace(name + ": ", "");
                namesByProblem
                        .computeIfAbsent(problem, first -> new ArrayList<>())
                        .add(name);
            }
        }
        List<String> problems = new ArrayList<>();
        namesByProblem.forEach((problem, failed) -> problems.add(String.join(", ", failed) + ": " + problem));
        throw startupError.apply(problems.isEmpty() ? "none is loaded" : "no MPI library could be loaded " + problems);
    }

    private static Optional<String> alreadyMapped() {
        try {
            String maps = new String(Files.readAllBytes(Path.of("/proc/self/maps")), StandardCharsets.UTF_8);
            return MpiLibraryFinder.inMemoryMap(maps);
        } catch (IOException e) {
            throw new UnsupportedException(
                    "Cannot tell whether an MPI library is loaded (" + e + "): name one in " + LIBRARY_VARIABLE, e);
        }
    }

    private static int query(ToIntFunction<int[]> call) {
        int[] answer = {0};
        int code = call.applyAsInt(answer);
        if (code != 0) {
            throw MpiFunctions.failure(code, "Asking MPI for its state");
        }
        return answer[0];
    }

    /** MPI itself would terminate the process at the first call after it has been finalised. */
    private static void requireNotFinalized() {
        if (query(MpiFunctions::finalized) != 0) {
            throw new UsageException(
                    "MPI has been finalised, and cannot start twice in a process: do all in one Mpi.run");
        }
    }

    /** jadios calls MPI from several threads, but from one at a time. */
    private static void requireSerializedCalls(MpiAbi abi, String library) {
        if (query(MpiFunctions::queryThread) < abi.threadSerialized()) {
            throw new UnsupportedException("jadios calls MPI from several threads, which " + library
                    + " does not allow: it must be built or configured to grant at least MPI_THREAD_SERIALIZED");
        }
    }

    /** A program that has initialised MPI makes calls of its own, and the lock of jadios does not cover those. */
    private static void requireConcurrentCalls(MpiAbi abi) {
        if (query(MpiFunctions::queryThread) < abi.threadMultiple()) {
            throw new UnsupportedException(
                    "A background thread of jadios calls MPI while the program may do so too, so a"
                            + " program that initialises MPI itself must get MPI_THREAD_MULTIPLE from MPI_Init_thread");
        }
    }

    /** A thread that is not a daemon would otherwise keep a failed job, and its nodes, until its time runs out. */
    private static void exitIfUncaught() {
        Thread.UncaughtExceptionHandler report = Thread.currentThread().getUncaughtExceptionHandler();
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            report.uncaughtException(thread, failure);
            System.exit(1);
        });
    }
}
