// The tasks that the phone offers to try.

export interface Example {
  task: string;
  /** A task that has one is in Chinese. */
  translation?: string;
}

/** The simulator must score each on seed 0. Brightwire and 番港 are described apps that are not held out. */
export const examples: Example[] = [
  { task: "Set an alarm for 7:30 am" },
  { task: "Turn on dark theme" },
  { task: "Turn on Morning briefing in Brightwire" },
  { task: "打开蓝牙", translation: "Turn on Bluetooth" },
  { task: "把亮度调到50%", translation: "Set brightness to 50%" },
  { task: "关掉番港的模糊未看封面", translation: "Unblur covers in Aniharbor" },
];
