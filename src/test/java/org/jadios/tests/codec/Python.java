package org.jadios.tests.codec;

import java.util.List;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;

/** Runs the tests' scripts with the Python of an ADIOS2 release. */
public final class Python {
    private Python() {}

    /** Returns the words that start a script, which is named from the tests' package, on some ranks. */
    public static List<Object> script(String release, int ranks, String name) {
        return List.of(
                "env",
                "UCX_TLS=self,sm",
                "HYDRA_IFACE=lo",
                "OPENBLAS_NUM_THREADS=1",
                Tools.adios2(release, "mpiexec"),
                "-n",
                ranks,
                Tools.adios2(release, "python"),
                Tools.root().resolve("src/test/resources/org/jadios/tests").resolve(name));
    }

    /** Runs a script that must succeed, and returns its output. */
    public static String run(String release, int ranks, String name, Object... arguments) {
        return Command.run(script(release, ranks, name), List.of(arguments)).checkedOut();
    }
}
