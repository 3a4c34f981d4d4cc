<?xml version="1.0" encoding="utf-8"?>
<resources>
    <integer name="loudest">8</integer>
    <string-array name="themes">
        <item>@string/light</item>
        <item>@string/dark</item>
        <item>Sepia</item>
    </string-array>
    <string-array name="mobile_data">
        <item>@string/episodes</item>
        <item>@string/images</item>
    </string-array>
</resources>
