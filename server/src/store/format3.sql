-- Format 3.

-- A missed result is told whether or not its seat is still held.
ALTER TABLE unheard DROP COLUMN held;

-- A notebook keeps each game's mistakes, by their keys. What was summed under each kind's English
-- name becomes its `totals`. A damaged notebook is left as it is, and costs only itself.
UPDATE notebooks SET json = json_object(
    'games', json_array(),
    'puzzles', json -> 'puzzles',
    'totals', json_object(
        'games', json -> 'reviewed',
        'mistakes', json((
            SELECT json_group_object(CASE key
                WHEN 'missed a win' THEN 'missed_win'
                WHEN 'did not block a win' THEN 'unblocked_win'
                WHEN 'left an open three' THEN 'unblocked_three'
                WHEN 'allowed a fork' THEN 'allowed_fork'
                WHEN 'allowed a winning attack' THEN 'allowed_attack'
                WHEN 'overlooked a forbidden cell' THEN 'forbidden_point'
                WHEN 'played far from the stones' THEN 'far_from_play'
                WHEN 'gave up ground' THEN 'weak_move'
                ELSE key
            END, value)
            FROM json_each(notebooks.json, '$.mistakes')
        ))
    )
) WHERE iif(json_valid(json), json_type(json, '$.mistakes') = 'object', FALSE);
