<?xml version="1.0" encoding="utf-8"?>
<androidx.preference.PreferenceScreen xmlns:android="http://schemas.android.com/apk/res/android"
    xmlns:app="http://schemas.android.com/apk/res-auto">
    <CheckBoxPreference android:title="@string/skip_silence" android:summary="@string/skip_silence_summary" />
    <SeekBarPreference android:title="@string/boost" app:min="1" android:max="@integer/loudest" />
    <SwitchPreferenceCompat android:title="Trace the decoder" app:isPreferenceVisible="false" />
    <PreferenceScreen android:title="@string/sleep_timer">
        <org.example.tidecast.TimePickerPreference android:title="@string/bedtime" />
        <SwitchPreference android:title="@string/shake" />
    </PreferenceScreen>
</androidx.preference.PreferenceScreen>
