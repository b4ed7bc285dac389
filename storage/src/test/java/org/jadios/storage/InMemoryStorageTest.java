package org.jadios.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import org.jadios.tests.memory.InMemoryStorage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The storage contract on a storage that is plugged in from outside. */
class InMemoryStorageTest extends StorageContract {
    static final Path FOLDER = InMemoryStorage.pathNamed(Path.of("/storage contract"));

    @Override
    StoragePath folder() {
        return StoragePath.of(FOLDER);
    }

    @BeforeEach
    void createFolder() {
        folder().createFolder();
    }

    @AfterEach
    void deleteFolder() {
        InMemoryStorage.deleteAll(FOLDER);
    }

    @Test
    void isFoundByItsSchemeAndIsTheOnlyWayToItsFiles() {
        assertThat(StoragePath.of(FOLDER).storage()).isInstanceOf(InMemoryStorage.class);
        assertThat(folder().nativePath()).isEmpty();
        assertThatThrownBy(() -> Files.exists(FOLDER)).hasMessageContaining("bypassed the storage");
        assertThatThrownBy(FOLDER::toFile).hasMessageContaining("bypassed the storage");
    }
}
