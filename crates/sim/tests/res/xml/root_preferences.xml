<?xml version="1.0" encoding="utf-8"?>
<PreferenceScreen xmlns:android="http://schemas.android.com/apk/res/android"
    xmlns:app="http://schemas.android.com/apk/res-auto">
    <Preference android:title="@string/playback" android:summary="@string/playback_summary"
        app:fragment="org.example.tidecast.PlaybackSettingsFragment" />
    <Preference android:key="prefScreenDownloads" android:title="@string/downloads" />
    <PreferenceCategory android:title="@string/appearance">
        <ListPreference android:title="@string/theme" android:summary="%s" android:entries="@array/themes" />
        <SwitchPreferenceCompat app:title="@string/covers" />
    </PreferenceCategory>
    <Preference android:title="@string/about" />
</PreferenceScreen>
