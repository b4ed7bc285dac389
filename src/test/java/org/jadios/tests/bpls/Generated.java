package org.jadios.tests.bpls;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;

/** The datasets that ADIOS2 writes by generate.py, made once for all tests. */
final class Generated {
    private static final Path FOLDER = Tools.root()
            .resolve("src/test/target/bpls-datasets-" + ProcessHandle.current().pid());
    private static boolean made;

    private Generated() {}

    static synchronized Path dataset(String name) {
        if (!made) {
            Path python = Tools.adios2(Tools.ADIOS2, "python");
            Path mpiexec = Tools.adios2(Tools.ADIOS2, "mpiexec");
            try {
                Files.createDirectories(FOLDER);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            Path script = Shell.script("generate.py");
            Command.run("env", "UCX_TLS=self,sm", "HYDRA_IFACE=lo", mpiexec, "-n", 2, python, script, FOLDER)
                    .checkedOut();
            made = true;
        }
        return FOLDER.resolve(name);
    }
}
