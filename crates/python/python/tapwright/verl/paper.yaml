# MobileRL's settings for Qwen2.5-VL-7B, on four nodes of eight GPUs. docs/verl.md explains them.
hydra:
  searchpath:
    - pkg://verl.trainer.config

defaults:
  - ppo_trainer
  - _self_

tapwright:
  # The arguments of tapwright.PhoneEnv. Add others as in +tapwright.env.apps=FOLDER.
  env:
    phone: sim
    template: null
    split: null
    language: en
    profile: mobilerl
    coordinates: thousandths
    screenshot: true
    max_pixels: 5000000
    max_steps: 50
  spa:
    alpha: 1.0
  fcf:
    failures: 2
    cooldown: 3
    draws_per_epoch: 4
  # How often an episode is played again after a fault of the phone or of its verdict.
  retries: 2
  validation_episodes: 116
  seed: 0

data:
  custom_dataloader:
    _target_: tapwright.verl.tasks.TaskLoader
    settings: ${tapwright}
  # Groups in an iteration.
  train_batch_size: 16
  val_batch_size: 256
  max_prompt_length: 16384
  max_response_length: 4096
  mm_processor_kwargs:
    min_pixels: 65536
    max_pixels: ${tapwright.env.max_pixels}

algorithm:
  adv_estimator: grpo

critic:
  enable: false

actor_rollout_ref:
  model:
    path: Qwen/Qwen2.5-VL-7B-Instruct
    # Every worker imports this, which registers the agent loop.
    external_lib: tapwright.verl.loop
  actor:
    # One update an iteration.
    ppo_mini_batch_size: ${data.train_batch_size}
    ppo_epochs: 1
    # The longest prompt and reply together.
    ppo_max_token_len_per_gpu: 20480
    loss_agg_mode: seq-mean-token-mean
    clip_ratio: 0.2
    clip_ratio_low: ${.clip_ratio}
    clip_ratio_high: ${.clip_ratio}
    use_kl_loss: true
    kl_loss_coef: 0.001
    kl_loss_type: low_var_kl
    optim:
      lr: 1.0e-6
      weight_decay: 0.0
      clip_grad: 1.0
  rollout:
    name: vllm
    n: 16
    temperature: 1.0
    max_model_len: ${actor_rollout_ref.actor.ppo_max_token_len_per_gpu}
    agent:
      default_agent_loop: tapwright
      # A group is played by one worker.
      num_workers: 16

trainer:
  project_name: tapwright
  experiment_name: paper
  logger: [console]
  nnodes: 4
  n_gpus_per_node: 8
  total_training_steps: 100
  test_freq: 10
  save_freq: 10
