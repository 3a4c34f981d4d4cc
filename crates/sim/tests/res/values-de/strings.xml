<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="playback">Wiedergabe</string>
    <string name="playback_summary">Lautstärke &amp; Schlummerfunktion</string>
    <string name="appearance">Darstellung</string>
    <string name="theme">Design</string>
    <string name="light">Hell</string>
    <string name="dark">Dunkel</string>
    <string name="covers">Titelbilder anzeigen</string>
    <string name="about">Über</string>
    <string name="skip_silence">Stille überspringen</string>
    <string name="boost">Verstärkung</string>
    <string name="sleep_timer">Schlummerfunktion</string>
    <string name="bedtime">Schlafenszeit</string>
    <string name="shake">Zum Verlängern schütteln</string>
    <string name="mobile_data">Mobile Daten für</string>
    <string name="episodes">Folgen</string>
    <string name="images">Bilder</string>
    <string name="proxy">Proxyserver</string>
    <string name="clear_cache">Cache leeren</string>
</resources>
