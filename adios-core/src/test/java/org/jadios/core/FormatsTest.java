package org.jadios.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.AbstractThrowableAssert;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.core.config.Warnings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the core chooses and configures an engine, on a class path whose only engine is {@link PostcardFormat}. */
class FormatsTest {
    private final AdiosIO io = Adios.create().declareIO("sim");

    @TempDir
    Path dir;

    private AbstractThrowableAssert<?, ?> assertThatWriting(AdiosIO writer, String name) {
        return assertThatThrownBy(() -> writer.openWriter(dir.resolve(name))).isInstanceOf(UnsupportedException.class);
    }

    @ParameterizedTest
    @CsvSource({"postcard,out.h5", "MAIL,out", "'',out.CARD", "File,out.card"})
    void anEngineIsChosenByNameAliasOrEnding(String engine, String name) {
        io.setEngine(engine);
        assertThatWriting(io, name).hasMessageEndingWith("a postcard with 1 stamps and a queue of 0");
    }

    @ParameterizedTest
    @CsvSource({"'',out.h5,HDF5,hdf5", "hdf5,out.card,HDF5,hdf5", "'',out,BP5,bp", "FileStream,out.h5,BP5,bp"})
    void aMissingEngineOfOursIsNamedWithItsArtifact(String engine, String name, String missing, String module) {
        io.setEngine(engine);
        assertThatWriting(io, name)
                .hasMessageEndingWith(
                        "the %s engine is not on the class path: add org.jadios:engine-%s", missing, module);
        assertThat(dir).isEmptyDirectory();
    }

    @Test
    void anUnknownEngineListsThoseThatWrite() {
        io.setEngine("SSC");
        assertThatWriting(io, "out").hasMessageContaining("use BP5, HDF5, Postcard, SST, or Null");
    }

    @Test
    void anEnginesOwnParametersAreCheckedAndReachIt() {
        assertThat(Warnings.of(() -> {
                    io.setParameter(" STAMPS", "3");
                    io.setParameter("QueueLimit", "7");
                    io.setParameter("Stamp", "4");
                }))
                .containsExactly("IO 'sim': ignoring the unknown parameter 'Stamp'; did you mean 'Stamps'?");
        assertThatThrownBy(() -> io.setParameter("Stamps", "many"))
                .isInstanceOf(UsageException.class)
                .hasMessage("IO 'sim': Stamps is 'many', but must be a whole number, 0 or more");
        assertThatWriting(io, "out.card").hasMessageEndingWith("a postcard with 3 stamps and a queue of 7");
    }

    @Test
    void aConfigurationFileSetsThemToo() throws IOException {
        Path file = Files.writeString(dir.resolve("c.yaml"), """
                - IO: good
                  Engine: {Type: mail, stamps: 5, QueueLimit: 2}
                - IO: bad
                  Engine: {Type: mail, QueueLimit: -2}
                """);
        Adios adios = Adios.create(file);
        List<AdiosIO> declared = new ArrayList<>();
        assertThat(Warnings.of(() -> declared.add(adios.declareIO("good")))).isEmpty();
        assertThatWriting(declared.get(0), "out").hasMessageEndingWith("a postcard with 5 stamps and a queue of 2");
        assertThatThrownBy(() -> adios.declareIO("bad")).hasMessageContaining("line 4: QueueLimit is '-2'");
    }
}
